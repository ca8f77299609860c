// Whether getContext() has just made a context, on a clock that the test sets.
import { contextRequests } from '../../lib/page/discover/new-contexts.js'

afterEach(() => jest.restoreAllMocks())

test.each([
  ['on a page that we loaded', { isLate: false, tookMs: 0, bound: null }, true],
  ['that took milliseconds', { isLate: true, tookMs: 4, bound: null }, true],
  ['that came at once', { isLate: true, tookMs: 0, bound: null }, false],
  ['whose call was briefly interrupted', { isLate: true, tookMs: 1, bound: null }, false],
  ['with something bound, however long it took', { isLate: true, tookMs: 50, bound: {} }, false],
])('a context %s', (_, { isLate, tookMs, bound }, expected) => {
  jest
    .spyOn(performance, 'now')
    .mockReturnValueOnce(100)
    .mockReturnValueOnce(100 + tookMs)
  const answers = []
  const hook = contextRequests(isLate, (gl, isNew) => answers.push(isNew()))
  hook.before()
  hook.after(undefined, ['webgl2'], { getParameter: () => bound })
  expect(answers).toEqual([expected])
})
