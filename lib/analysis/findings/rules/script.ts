import type { Rule } from './rule.js'

export const script: Rule = ({ causes: [cause], subject }, when, { engines }) => {
  const { callees = [], isInLibrary, call, stack } = cause
  const caller = stack[1]?.function
  const isRendering =
    isInLibrary && engines.length > 0 && callees.some((name) => /render/i.test(name))
  const advice = {
    'slow frames':
      'Spread this work over several frames, do it while loading, or move it to a worker.',
    loading: 'Do this work ahead of time, after the first frame, or in a worker.',
    'every frame': isRendering
      ? `That is ${engines[0]}'s work for each object. Draw fewer: merge them, or use instancing.`
      : 'Do less of this work in each frame, or move it to a worker.',
  }[when]
  return {
    what: `script in ${subject}`,
    remarks: [
      callees.length > 0 && `mostly in ${callees.join(' and ')}`,
      caller ? `called from ${caller}` : call && `run by ${call}`,
    ],
    advice: call ? `${advice} The record command names the function inside it.` : advice,
  }
}
