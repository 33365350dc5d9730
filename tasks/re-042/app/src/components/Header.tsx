import { formatTime } from '../lib/time';
import { reelLength } from '../state/clips';
import { useEditor } from '../state/EditorContext';
import { Icon } from './Icon';

export function Header() {
  const { clips } = useEditor();

  return (
    <header className="header">
      <div className="brand">
        <span className="brand-mark">
          <Icon name="reel" />
        </span>
        Reelcut
      </div>
      <h1>Saltmere Herons v Ironvale Foxes</h1>
      <span className="tag">Cup final</span>
      <div className="summary">
        <output aria-label="Clip count">
          {clips.length === 1 ? '1 clip' : `${clips.length} clips`}
        </output>
        <output aria-label="Reel length">{formatTime(reelLength(clips))}</output>
      </div>
    </header>
  );
}
