import { timelineSpan, toPixels } from '../lib/scale';
import { reelLength } from '../state/clips';
import { useEditor } from '../state/EditorContext';
import { Ruler } from './Ruler';
import { Track } from './Track';
import { ZoomControls } from './ZoomControls';

export function Timeline() {
  const { clips, zoom } = useEditor();
  const span = timelineSpan(reelLength(clips), zoom);

  return (
    <section className="panel timeline" aria-label="Timeline">
      <div className="panel-head">
        <h2>Timeline</h2>
        <ZoomControls />
      </div>
      <div className="timeline-scroll">
        <div className="timeline-canvas" style={{ width: toPixels(span, zoom) }}>
          <Ruler span={span} zoom={zoom} />
          <Track />
        </div>
      </div>
    </section>
  );
}
