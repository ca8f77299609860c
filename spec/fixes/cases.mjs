// The cases of this folder's pages: open build/PAGE.html?QUERY, and add `&fixed` for the fix.

export const PAGES = ['raw', 'webgpu', 'three', 'babylon', 'pixi']

/** Queries whose finding is of another kind than their name. */
const KINDS = {
  'unused-pass&twice': 'unused-pass',
  'unchanged-upload': 'unchanged-pass',
  'offscreen-draws': 'hidden-draws',
}

/** The name that a user would expect, as a regex source. Empty where the fault has none. */
const EVERYWHERE = {
  'unchanged-upload': '[Pp]oster',
  'idle-redraw': '',
  'oversized-texture': '[Bb]adge',
  'unused-resource': 'spare atlas',
  antialiasing: '[Cc]anvas',
  resolution: '[Cc]anvas',
}
const WITH_DEPTH = {
  ...EVERYWHERE,
  'hidden-draws': '[Ss]tatue',
  'offscreen-draws': '[Rr]ock',
  'draw-order': '[Hh]ill',
}
const RAW = {
  ...WITH_DEPTH,
  'unused-pass': '[Rr]eflection',
  'unchanged-pass': 'shadow map|Terrain',
  'target-size': '[Cc]austics',
  'back-faces': 'Hull',
}
const WITH_SUN = {
  ...WITH_DEPTH,
  'unchanged-pass': 'sun|[Ss]hadow',
  'target-size': 'sun|[Ss]hadow',
}
const SUBJECTS = {
  raw: RAW,
  webgpu: { ...RAW, antialiasing: '[Vv]ignette|samples|[Cc]anvas' },
  three: {
    ...WITH_SUN,
    'unused-pass': 'RenderPass|main scene',
    'unused-pass&twice': 'courtyard|[Ss]cene|[Cc]anvas',
    'back-faces': 'Hull',
  },
  babylon: { ...WITH_SUN, 'unused-pass': 'reflection' },
  pixi: {
    ...EVERYWHERE,
    'unused-pass': 'minimap',
    'unchanged-pass': 'Sign|Cloud|[Bb]lur',
    'hidden-draws': 'Portal',
    'offscreen-draws': 'Flag',
    'target-size': '[Cc]austics',
  },
}

export const PLANTED = PAGES.flatMap((page) =>
  Object.entries(SUBJECTS[page]).map(([query, subject]) => ({
    page,
    query,
    kind: KINDS[query] ?? query,
    subject,
  })),
)

/** No waste may be reported on these. The empty query is the plain page. */
export const LOOK_ALIKES = Object.entries({
  raw: [
    '',
    'picking',
    'feedback',
    'turns',
    'moving-caster',
    'blinking',
    'copied',
    'measured',
    'blitted',
  ],
  webgpu: ['', 'picking', 'feedback', 'turns', 'moving-caster', 'blinking', 'measured'],
  three: ['', 'picking', 'feedback', 'turns', 'moving-caster', 'blinking'],
  babylon: ['', 'picking', 'moving-caster', 'blinking'],
  pixi: ['', 'feedback', 'blinking', 'copied'],
}).flatMap(([page, queries]) => queries.map((query) => ({ page, query })))

const FIX_KINDS = new Set(PLANTED.map(({ kind }) => kind))

/** The findings that call something waste, or offer a trade. */
export const fixesIn = ({ findings }) =>
  findings.filter(({ kind, picture }) => FIX_KINDS.has(kind) && picture?.verdict !== 'changed')

export const findingFor = ({ kind, subject }, report) =>
  fixesIn(report).find((each) => each.kind === kind && new RegExp(subject).test(each.message))

/** The query that follows a finding's advice, with the figure that it gives. */
export function asAdvised({ query }, { kind, advice }) {
  const name = { 'oversized-texture': 'size', 'target-size': 'size', resolution: 'ratio' }[kind]
  if (!name || advice.includes('devicePixelRatio')) return `${query}&fixed`
  const figure = Number(/\d+(\.\d+)?/.exec(advice)[0])
  return `${query}&fixed&${name}=${advice.includes('ScalingLevel') ? 1 / figure : figure}`
}
