import { memo, useId } from 'react';
import { KIND_COLORS, type Moment } from '../data/moments';

const HOME = '#f4f8ff';
const AWAY = '#ff6b4a';

const POSES = {
  strike: { arms: 'M-24-50-14-62 0-64 14-56 25-62', legs: 'M-12 0-7-19-2-38 15-29 33-33' },
  run: { arms: 'M-18-44-14-56 0-64 11-51 21-57', legs: 'M-24-16-9-19-2-38 12-24 10 0' },
  reach: { arms: 'M-18-96-14-78 0-64 14-78 18-96', legs: 'M-12 0-9-19-1-38 8-19 13 0' },
};

interface PlayerProps {
  x: number;
  y: number;
  size: number;
  kit: string;
  pose: keyof typeof POSES;
  lean?: number;
}

function Player({ x, y, size, kit, pose, lean = 0 }: PlayerProps) {
  return (
    <g transform={`translate(${x} ${y}) scale(${size})`}>
      <ellipse cy="3" rx="24" ry="4" fill="#04210f" opacity="0.4" />
      <g transform={`rotate(${lean})`} fill="none" strokeLinecap="round" strokeLinejoin="round">
        <path d={POSES[pose].legs} stroke="#101c3d" strokeWidth="8" />
        <path d={POSES[pose].arms} stroke={kit} strokeWidth="6" />
        <path d="M1-61-1-42" stroke={kit} strokeWidth="16" />
        <circle cx="3" cy="-78" r="7" fill="#c98f68" />
      </g>
    </g>
  );
}

/** The poster frame of a moment. */
export const Scene = memo(function Scene({
  moment,
  close = false,
}: {
  moment: Moment;
  close?: boolean;
}) {
  const id = useId();
  const [x, y] = moment.player;
  const [ballX, ballY] = moment.ball;
  const color = KIND_COLORS[moment.kind];
  const celebrating = moment.kind === 'Celebration';
  const defending = moment.kind === 'Save';
  const flight = `M${x + 44} ${y - 44}Q${(x + ballX) / 2} ${Math.min(y, ballY) - 70} ${ballX} ${ballY}`;

  return (
    <svg
      className="scene"
      viewBox={close ? `${x - 90} ${y - 150} 260 170` : '0 0 640 400'}
      preserveAspectRatio="xMidYMid slice"
      aria-hidden="true"
    >
      <defs>
        <linearGradient id={`${id}sky`} x2="0" y2="1">
          <stop stopColor="#090f2b" />
          <stop offset="1" stopColor="#34489c" />
        </linearGradient>
        <linearGradient id={`${id}grass`} x2="0" y2="1">
          <stop stopColor="#2fa562" />
          <stop offset="1" stopColor="#0d5733" />
        </linearGradient>
        <radialGradient id={`${id}glow`}>
          <stop stopColor="#e3eeff" stopOpacity="0.65" />
          <stop offset="1" stopColor="#8fb0ff" stopOpacity="0" />
        </radialGradient>
        <pattern
          id={`${id}crowd`}
          width="23"
          height="14"
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(-4)"
        >
          <circle cx="3" cy="3" r="1.7" fill="#7f92d6" />
          <circle cx="14" cy="4" r="1.7" fill="#44549a" />
          <circle cx="8" cy="10" r="1.7" fill="#4d5ea8" />
          <circle cx="19" cy="11" r="1.5" fill={color} opacity="0.6" />
        </pattern>
        <pattern id={`${id}net`} width="7" height="7" patternUnits="userSpaceOnUse">
          <path d="M0 0 7 7M7 0 0 7" stroke="#fff" strokeOpacity="0.35" strokeWidth="0.6" />
        </pattern>
      </defs>

      <rect width="640" height="220" fill={`url(#${id}sky)`} />
      <path d="M0 98Q320 150 640 98V220H0z" fill="#121a42" />
      <path d="M0 104Q320 156 640 104V220H0z" fill={`url(#${id}crowd)`} />
      <path d="M0 152Q320 182 640 152" fill="none" stroke="#0b1130" strokeWidth="7" />
      {[110, 530].map((mast) => (
        <g key={mast} transform={`translate(${mast} 72)`}>
          <path d="M0 0v42" stroke="#0b1130" strokeWidth="4" />
          <circle r="80" fill={`url(#${id}glow)`} />
          <path d="M-18-5h38M-18 4h38" stroke="#fff" strokeWidth="6" strokeDasharray="6 4" />
        </g>
      ))}
      <rect y="204" width="640" height="16" fill="#0a1028" />
      <path
        d="M8 212h632"
        stroke={color}
        strokeWidth="5"
        strokeDasharray="52 10 14 10"
        opacity="0.8"
      />

      <rect y="220" width="640" height="180" fill={`url(#${id}grass)`} />
      <path d="M0 234h640v16H0zM0 272h640v28H0zM0 338h640v48H0z" fill="#fff" opacity="0.05" />
      <path
        d="M0 252h640M300 252l-28 28h368M170 252 60 362h580"
        fill="none"
        stroke="#fff"
        strokeOpacity="0.55"
        strokeWidth="2"
      />
      <path
        d="M366 252v-76h184v76"
        fill={`url(#${id}net)`}
        stroke="#fff"
        strokeWidth="4"
        strokeLinejoin="round"
      />

      {!celebrating && <Player x={440} y={254} size={0.72} kit="#ffd75e" pose="reach" lean={48} />}
      <Player
        x={x + 170}
        y={y - 16}
        size={0.95}
        kit={celebrating || defending ? HOME : AWAY}
        pose={celebrating ? 'reach' : 'run'}
      />
      <Player
        x={x - 70}
        y={y - 46}
        size={0.75}
        kit={celebrating || defending ? HOME : AWAY}
        pose="run"
      />
      <Player
        x={x}
        y={y}
        size={1.35}
        kit={defending ? AWAY : HOME}
        pose={celebrating ? 'reach' : moment.kind === 'Attack' ? 'run' : 'strike'}
        lean={-6}
      />
      {!celebrating && (
        <path
          d={flight}
          fill="none"
          stroke={color}
          strokeWidth="3"
          strokeDasharray="1 8"
          strokeLinecap="round"
        />
      )}
      <circle cx={ballX} cy={ballY} r="13" fill={color} opacity="0.3" />
      <circle cx={ballX} cy={ballY} r="7" fill="#fff" />
    </svg>
  );
});
