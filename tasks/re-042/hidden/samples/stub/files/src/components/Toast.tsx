import { useEffect } from 'react';
import '../styles/toast.css';

const VISIBLE_MS = 1500;

export interface Notice {
  text: string;
}

export function Toast({ notice, onDone }: { notice: Notice; onDone: () => void }) {
  useEffect(() => {
    const timer = setTimeout(onDone, VISIBLE_MS);
    return () => clearTimeout(timer);
  }, [notice, onDone]);

  return (
    <div className="toast" role="alert">
      {notice.text}
    </div>
  );
}
