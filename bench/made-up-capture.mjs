/** A capture shaped like ours: two tracks of frames, each with 9 passes of 10 scopes, and so 400 events. */
export function madeUpCapture(frameCount) {
  const profiles = ['gpu', 'cpu'].map((track) => {
    const events = []
    let at = 0
    const scope = (frame, children, child) => {
      events.push({ type: 'O', frame, at: (at += (events.length * 7919) % 50_000) })
      for (let index = 0; index < children; index++) child(index)
      events.push({ type: 'C', frame, at: (at += (events.length * 104_729) % 90_000) })
    }
    for (let frame = 0; frame < frameCount; frame++) {
      scope(0, 9, (pass) => scope(1 + pass, 10, (object) => scope(10 + object, 0)))
    }
    const roots = Array.from({ length: frameCount }, (_, number) => ({ kind: 'frame', number }))
    const webglProfiler = {
      version: 1,
      recordingId: 'bench',
      track,
      timer: 'query',
      aligned: true,
      roots,
    }
    return {
      type: 'evented',
      name: track.toUpperCase(),
      tree: 'nanoseconds',
      startValue: 0,
      endValue: at,
      events,
      webglProfiler,
    }
  })
  const frames = Array.from({ length: 20 }, (_, index) => ({
    name: index ? `scope ${index}` : 'frame',
  }))
  return JSON.stringify({
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    shared: { frames },
    profiles,
  })
}
