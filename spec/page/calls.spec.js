import { CallObserver } from '../../lib/page/hooks/calls.js'
import { wrapMethod } from '../../lib/page/hooks/wraps.js'
import { ownCalls } from '../../lib/core/timers/own-calls.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

/** A class whose method is enumerable, as the browser's are. */
function createClass() {
  const prototype = {
    draw(a, b) {
      if (a === 'bad') throw new TypeError('native')
      return [this.id, arguments.length, a, b]
    },
  }
  return { prototype, create: (id) => Object.assign(Object.create(prototype), { id }) }
}
const logging = () =>
  new CallObserver('scopes', { draw: { before: (log, args) => log.push(args[0]) } })

test("a wrapper passes for the method, and tells only of the watched object's calls", () => {
  const { prototype, create } = createClass()
  const [watched, other, log] = [create(1), create(2), []]
  const native = Object.getOwnPropertyDescriptor(prototype, 'draw')
  const observer = logging()
  observer.watch(watched, log)
  const wrapped = Object.getOwnPropertyDescriptor(prototype, 'draw')
  expect(wrapped).toEqual({ ...native, value: wrapped.value })
  expect([wrapped.value.name, wrapped.value.length, Object.keys(watched)]).toEqual([
    'draw',
    2,
    ['id'],
  ])
  expect(watched.draw('a')).toEqual([1, 1, 'a', undefined])
  prototype.draw.call(watched, 'through the prototype')
  other.draw('not watched')
  ownCalls(watched).draw('ours')
  observer.undo()
  wrapped.value.call(watched, 'through a kept wrapper')
  expect(log).toEqual(['a', 'through the prototype'])
  expect(Object.getOwnPropertyDescriptor(prototype, 'draw')).toEqual(native)
})

test('observers share one wrapper, and nest in the order in which they came', () => {
  const { prototype, create } = createClass()
  const [target, log] = [create(1), []]
  const outer = new CallObserver('scopes', {
    draw: {
      before: () => log.push('before'),
      around: (_, [a], proceed) => proceed(a + 1)[2] * 10,
      after: (_, args, result) => log.push(['after', ...args, result]),
    },
  })
  outer.watch(target, true)
  const wrapper = prototype.draw
  logging().watch(target, log)
  expect(prototype.draw).toBe(wrapper)
  expect(target.draw(1)).toBe(20)
  expect(log).toEqual(['before', 2, ['after', 1, 20]])
})

test.each([
  [
    'saved the native method',
    ({ draw }) =>
      function (a) {
        return draw.call(this, a)
      },
  ],
  [
    'looks it up each time',
    (prototype) =>
      function (a) {
        return prototype.draw.call(this, a)
      },
  ],
])("a method of the page's own that %s is seen once", (_, make) => {
  const { prototype, create } = createClass()
  const [target, log] = [create(1), []]
  const own = (target.draw = make(prototype))
  const observer = logging()
  observer.watch(target, log)
  target.draw('own')
  prototype.draw.call(target, 'inherited')
  observer.undo()
  expect([log, target.draw]).toEqual([['own', 'inherited'], own])
})

test.each(['before', 'after'])(
  'observers keep their order when the page wraps its object %s the first has come',
  (when) => {
    const [target, log] = [createClass().create(1), []]
    const watch = (name) =>
      new CallObserver('scopes', { draw: { before: () => log.push(name) } }).watch(target, true)
    if (when === 'after') watch('first')
    const saved = target.draw
    target.draw = (...args) => saved.apply(target, args)
    if (when === 'before') watch('first')
    watch('second')
    target.draw()
    expect(log).toEqual(['first', 'second'])
  },
)

test('under a frozen prototype the object is wrapped, and with that frozen too nothing throws', () => {
  const { prototype, create } = createClass()
  Object.freeze(prototype)
  const [target, log] = [create(1), []]
  const observer = logging()
  expect([observer.watch(target, log), observer.watch(Object.freeze(create(2)), log)]).toEqual([
    true,
    false,
  ])
  target.draw('a')
  const keys = []
  for (const key in target) keys.push(key)
  observer.undo()
  expect([log, keys, Object.keys(target)]).toEqual([['a'], ['id', 'draw'], ['id']])
})

test.each([
  ['before', { before: () => null.x }],
  ['after', { after: () => null.y }],
  ['around, ahead of the call', { around: () => null.z }],
  ['around, behind it', { around: (_, args, proceed) => proceed(...args).no.such }],
])('an error in %s is a warning, and the page gets its call, once', (_, hook) => {
  const draw = jest.fn(() => 7)
  const target = Object.create({ draw })
  new CallObserver('scopes', { draw: hook }).watch(target, true)
  expect([target.draw(1), draw.mock.calls]).toEqual([7, [[1]]])
  expect(sim.page.warnings).toEqual([expect.stringContaining('an error in the profiler')])
})

test("the method's own error reaches the page", () => {
  const target = createClass().create(1)
  const after = jest.fn()
  const around = (_, args, proceed) => proceed(...args)
  new CallObserver('scopes', { draw: { around, after } }).watch(target, true)
  expect(() => target.draw('bad')).toThrow('native')
  expect([after.mock.calls, sim.page.warnings]).toEqual([[], []])
})

test.each(['012', '021', '102', '120', '201', '210'])(
  'wrappers undone in the order %s leave nothing',
  (order) => {
    const target = createClass().create(1)
    const log = []
    const undos = [0, 1, 2].map((index) =>
      wrapMethod(target, 'draw', (wrap) => () => (log.push(index), wrap.inner.call(target))),
    )
    for (const index of order) {
      undos[index]()
      target.draw.call(target)
    }
    expect(log).toHaveLength(3)
    expect(Object.keys(target)).toEqual(['id'])
  },
)

test("undoing leaves someone else's later wrapper in place", () => {
  const { prototype, create } = createClass()
  const [target, log] = [create(1), []]
  const observer = logging()
  observer.watch(target, log)
  const { draw } = prototype
  const theirs = (prototype.draw = function (a) {
    return draw.call(this, a)
  })
  observer.undo()
  expect([target.draw('a')[2], prototype.draw, log]).toEqual(['a', theirs, []])
})

test('observers are notified in the order of their roles, whichever came first', () => {
  const [target, log] = [createClass().create(1), []]
  for (const role of ['replay', 'scopes', 'uploads']) {
    const hook = { before: () => log.push(role), after: () => log.push(`after ${role}`) }
    new CallObserver(role, { draw: hook }).watch(target, true)
  }
  target.draw()
  expect(log.join()).toBe('scopes,uploads,replay,after replay,after uploads,after scopes')
})

describe('a call that has a wrapper of its own', () => {
  function watchDraws() {
    const prototype = { drawArrays: (...args) => args }
    const [target, log] = [Object.create(prototype), []]
    const beforeHot = (_, self, mode, first, count) =>
      log.push([self === target, mode, first, count])
    new CallObserver('scopes', { drawArrays: { beforeHot } }).watch(target, true)
    return { target, log }
  }

  test.each([[[4, 0, 3]], [[4, 0]], [[4, 0, 3, 'extra']]])('passes on %j as it came', (args) => {
    const { target, log } = watchDraws()
    expect(target.drawArrays(...args)).toEqual(args)
    ownCalls(target).drawArrays(...args)
    expect(log).toEqual([[true, 4, 0, args[2]]])
  })

  test('is shown to an observer of the general kind too, for as long as that stays', () => {
    const { target, log } = watchDraws()
    const around = (_, [mode], proceed) => proceed(mode, 9, 9)
    const altering = new CallObserver('experiments', { drawArrays: { around } })
    altering.watch(target, true)
    expect(target.drawArrays(4, 0, 3)).toEqual([4, 9, 9])
    altering.undo()
    expect([target.drawArrays(4, 0, 3), log.length]).toEqual([[4, 0, 3], 2])
  })

  test('is made even if the observer fails', () => {
    const target = Object.create({ bindTexture: () => 'bound' })
    new CallObserver('glState', { bindTexture: { beforeHot: () => null.hot } }).watch(target, true)
    expect(target.bindTexture(1, 2)).toBe('bound')
    expect(sim.page.warnings).toEqual([expect.stringContaining('an error in the profiler')])
  })
})
