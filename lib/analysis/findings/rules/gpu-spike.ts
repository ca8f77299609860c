import { formatNs, type Rule } from './rule.js'

export const gpuSpike: Rule = ({ subject, asideNs }) => ({
  what: `a spike on the GPU in "${subject}"`,
  remarks: [asideNs > 0 ? `on top of its usual ${formatNs(asideNs)}` : 'which most frames lack'],
  advice: 'Spread what it draws in such a frame over several, or draw that at a lower resolution.',
})
