export const SCHEMA = 'https://www.speedscope.app/file-format-schema.json'

/** A profile's scopes in the order of opening: `{ name, depth, start, width }`. */
export function scopesOf(file, profileIndex = 0) {
  const scopes = []
  const open = []
  for (const { type, frame, at } of file.profiles[profileIndex].events) {
    if (type === 'O') {
      open.push({ name: file.shared.frames[frame].name, depth: open.length, start: at })
      scopes.push(open.at(-1))
    } else {
      const scope = open.pop()
      scope.width = at - scope.start
    }
  }
  return scopes
}

/** The profile as indented lines of "name milliseconds". */
export function treeOf(file, profileIndex = 0) {
  return scopesOf(file, profileIndex).map(
    ({ name, depth, width }) => `${'  '.repeat(depth)}${name} ${width / 1e6}`,
  )
}

/** Events from text such as "+0@0 +1@2 -1@5 -0@9": open or close, frame index, time. */
export function events(text) {
  return text.split(' ').map((word) => {
    const [frame, at] = word.slice(1).split('@').map(Number)
    return { type: word[0] === '+' ? 'O' : 'C', frame, at }
  })
}

export function evented(text = '+0@0 +1@2 -1@5 -0@9', overrides = {}) {
  const list = events(text)
  const endValue = list.at(-1).at
  return {
    type: 'evented',
    name: 'main',
    unit: 'milliseconds',
    startValue: 0,
    endValue,
    events: list,
    ...overrides,
  }
}

export function sampled(overrides = {}) {
  const samples = [[0], [0, 1], [0, 1]]
  return {
    type: 'sampled',
    name: 'main',
    unit: 'milliseconds',
    startValue: 0,
    endValue: 9,
    samples,
    weights: [2, 3, 4],
    ...overrides,
  }
}

export function fileOf(profiles = [evented()], frames = ['outer', 'inner'], overrides = {}) {
  const table = frames.map((frame) => (typeof frame === 'string' ? { name: frame } : frame))
  return { $schema: SCHEMA, shared: { frames: table }, profiles, ...overrides }
}
