import { KIND_COLORS, momentById } from '../data/moments';
import { toPixels } from '../lib/scale';
import { lengthOf, startOf } from '../state/clips';
import { useEditor } from '../state/EditorContext';
import { Scene } from './Scene';

export function Track() {
  const { clips, selectedId, zoom, dispatch } = useEditor();

  return (
    <ol className="track" aria-label="Clips">
      {clips.map((clip, index) => {
        const moment = momentById(clip.momentId);
        const left = toPixels(startOf(clips, index), zoom);
        const width = toPixels(lengthOf(clip), zoom);

        return (
          <li key={clip.id} style={{ left, width, color: KIND_COLORS[moment.kind] }}>
            <button
              className="clip"
              aria-pressed={clip.id === selectedId}
              onClick={() => dispatch({ type: 'select', id: clip.id })}
            >
              <span className="clip-frames">
                {Array.from({ length: Math.ceil((lengthOf(clip) * zoom) / 5) }, (_, frame) => (
                  <Scene key={frame} moment={moment} close />
                ))}
              </span>
              <span className="clip-text">
                <strong>{moment.title}</strong> <span>{lengthOf(clip)} s</span>
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
