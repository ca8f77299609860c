import type { Rule } from './rule.js'

/** Those in which the user makes the objects that are drawn, and can merge them. */
const SCENE_GRAPHS = ['three.js', 'Babylon.js', 'PlayCanvas']
const ADVICE = {
  'slow frames':
    'Spread this work over several frames, do it while loading, or move it to a worker.',
  loading: 'Do this work ahead of time, after the first frame, or in a worker.',
  'every frame': 'Do less of this work in each frame, or move it to a worker.',
}
const OF_RENDERING = {
  'slow frames':
    'It costs most for what is new: add objects while loading, or a few in each frame.',
  loading: 'It costs most for what is new: put fewer objects and materials in the first view.',
  'every frame': 'It grows with the number of objects: merge them, or use instancing.',
}

export const script: Rule = ({ causes: [cause], subject }, when, { engines }) => {
  const { callees = [], isInLibrary, call, stack } = cause
  const caller = stack[1]?.function
  const engine = engines.find((name) => SCENE_GRAPHS.includes(name))
  const isRendering = engine && isInLibrary && callees.some((name) => /render/i.test(name))
  const advice = isRendering ? `That is ${engine}'s own work. ${OF_RENDERING[when]}` : ADVICE[when]
  return {
    what: `script in ${subject}`,
    remarks: [
      callees.length > 0 && `mostly in ${callees.join(' and ')}`,
      caller ? `called from ${caller}` : call && `run by ${call}`,
    ],
    advice: call ? `${advice} The record command names the function inside it.` : advice,
  }
}
