/** Pixels per second at 100%. */
export const BASE_SCALE = 16;

export const ZOOM_LEVELS = [0.5, 0.75, 1, 1.5, 2];

export function toPixels(seconds: number, zoom: number): number {
  return seconds * BASE_SCALE * zoom;
}

/** The seconds to draw: enough to fill the panel, with some room after the last clip. */
export function timelineSpan(reelLength: number, zoom: number): number {
  return Math.max(reelLength + 10, 75, 75 / zoom);
}
