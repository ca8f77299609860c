import { formatNs, type Rule } from './rule.js'

const DRAW_LESS =
  'Draw less of it in such a frame or at a lower resolution, or spread it over several.'

export const gpuSpike: Rule = ({ subject, asideNs: usualNs, isFirstUse }) => {
  if (isFirstUse) {
    return {
      what: `drawing "${subject}" on the GPU for the first time in its pass`,
      remarks: [`where later frames take ${formatNs(usualNs)}`],
      advice:
        'Draw it there once while loading. A driver may compile again for each new target or state.',
    }
  }
  return {
    what: usualNs > 0 ? `a spike on the GPU in "${subject}"` : `drawing "${subject}" on the GPU`,
    remarks: [usualNs > 0 ? `on top of its usual ${formatNs(usualNs)}` : 'which most frames lack'],
    advice: DRAW_LESS,
  }
}
