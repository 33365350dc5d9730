const PATHS = {
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  previous: 'M4 3v10M12.5 3.5 7 8l5.5 4.5z',
  next: 'M12 3v10M3.5 3.5 9 8l-5.5 4.5z',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  reel: 'M3 3v10M7 3l6.5 5L7 13z',
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
