import { ZOOM_LEVELS } from '../lib/scale';
import { useEditor } from '../state/EditorContext';
import { Icon } from './Icon';

export function ZoomControls() {
  const { zoom, dispatch } = useEditor();

  return (
    <div className="zoom">
      <button
        className="button square"
        aria-label="Zoom out"
        disabled={zoom === ZOOM_LEVELS[0]}
        onClick={() => dispatch({ type: 'zoom', step: -1 })}
      >
        <Icon name="minus" />
      </button>
      <output aria-label="Zoom level">{zoom * 100}%</output>
      <button
        className="button square"
        aria-label="Zoom in"
        disabled={zoom === ZOOM_LEVELS.at(-1)}
        onClick={() => dispatch({ type: 'zoom', step: 1 })}
      >
        <Icon name="plus" />
      </button>
    </div>
  );
}
