import { formatNs, type Rule } from './rule.js'

export const gpuSpike: Rule = ({ subject, asideNs: usualNs }) => ({
  what: usualNs > 0 ? `a spike on the GPU in "${subject}"` : `drawing "${subject}" on the GPU`,
  remarks: [usualNs > 0 ? `on top of its usual ${formatNs(usualNs)}` : 'which most frames lack'],
  advice: 'Draw less of it in such a frame or at a lower resolution, or spread it over several.',
})
