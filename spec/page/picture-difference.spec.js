import { differenceOf, isOneColour } from '../../lib/page/replay/images/difference.js'

const SIDE = 64
function picture(change = () => {}, Values = Uint8Array) {
  const values = new Values(SIDE * SIDE * 4)
  change((x, y, channel, value) => (values[(y * SIDE + x) * 4 + channel] = value))
  return { width: SIDE, height: SIDE, values, kind: Values === Uint8Array ? 'bytes' : 'floats' }
}

test('a small, bright change counts for more than a faint one all over', () => {
  const spot = picture((set) =>
    [0, 1, 2, 3].forEach((x) => [0, 1, 2, 3].forEach((y) => set(x, y, 1, 255))),
  )
  const haze = picture((set) => {
    for (let at = 0; at < SIDE * SIDE; at++) set(at, 0, 2, 1)
  })
  expect(differenceOf(picture(), spot)).toEqual({ changedShare: 1 / 256, error: 1 / 16 })
  expect(differenceOf(picture(), haze)).toEqual({
    changedShare: 1,
    error: expect.closeTo(1 / 255, 6),
  })
  expect([picture(), spot, haze].map(isOneColour)).toEqual([true, false, true])
})

test('NaN equals itself, and differs wholly from a number', () => {
  const broken = () => picture((set) => set(5, 5, 0, NaN), Float32Array)
  expect(differenceOf(broken(), broken())).toEqual({ changedShare: 0, error: 0 })
  expect(differenceOf(broken(), picture(undefined, Float32Array)).error).toBe(1 / 256)
})
