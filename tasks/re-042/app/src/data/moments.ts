export type Kind = 'Goal' | 'Attack' | 'Save' | 'Set piece' | 'Celebration';

export interface Moment {
  id: string;
  title: string;
  kind: Kind;
  clock: string;
  score: string;
  /** Seconds of footage on file. */
  footage: number;
  /** The suggested cut, in seconds into the footage. */
  from: number;
  to: number;
  /** Where the player and the ball stand in the poster frame. */
  player: [x: number, y: number];
  ball: [x: number, y: number];
}

export const KIND_COLORS: Record<Kind, string> = {
  Goal: '#c6f24e',
  Attack: '#5cc8ff',
  Save: '#ff9e64',
  'Set piece': '#bba4ff',
  Celebration: '#ffd75e',
};

export const MOMENTS: Moment[] = [
  {
    id: 'opening-goal',
    title: 'Opening goal',
    kind: 'Goal',
    clock: '12′',
    score: '1 – 0',
    footage: 45,
    from: 5,
    to: 15,
    player: [190, 335],
    ball: [522, 196],
  },
  {
    id: 'counter-attack',
    title: 'Counter attack',
    kind: 'Attack',
    clock: '27′',
    score: '1 – 0',
    footage: 30,
    from: 4,
    to: 24,
    player: [130, 310],
    ball: [300, 300],
  },
  {
    id: 'diving-save',
    title: 'Diving save',
    kind: 'Save',
    clock: '34′',
    score: '1 – 0',
    footage: 14,
    from: 3,
    to: 9,
    player: [240, 345],
    ball: [500, 200],
  },
  {
    id: 'corner-header',
    title: 'Corner header',
    kind: 'Set piece',
    clock: '41′',
    score: '1 – 1',
    footage: 12,
    from: 4,
    to: 8,
    player: [290, 310],
    ball: [350, 180],
  },
  {
    id: 'free-kick',
    title: 'Free kick',
    kind: 'Set piece',
    clock: '55′',
    score: '2 – 1',
    footage: 16,
    from: 5,
    to: 11,
    player: [110, 350],
    ball: [400, 165],
  },
  {
    id: 'penalty-stop',
    title: 'Penalty stop',
    kind: 'Save',
    clock: '68′',
    score: '2 – 1',
    footage: 18,
    from: 6,
    to: 14,
    player: [270, 340],
    ball: [505, 220],
  },
  {
    id: 'solo-run',
    title: 'Solo run',
    kind: 'Goal',
    clock: '83′',
    score: '3 – 1',
    footage: 22,
    from: 4,
    to: 16,
    player: [220, 320],
    ball: [380, 270],
  },
  {
    id: 'victory-lap',
    title: 'Victory lap',
    kind: 'Celebration',
    clock: '90′',
    score: '3 – 1',
    footage: 32,
    from: 6,
    to: 24,
    player: [300, 345],
    ball: [380, 340],
  },
];

export function momentById(id: string): Moment {
  const moment = MOMENTS.find((candidate) => candidate.id === id);
  if (!moment) throw new Error(`Unknown moment: ${id}`);
  return moment;
}
