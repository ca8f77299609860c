import { changeOf, isOneColour } from '../../lib/page/replay/images/difference.js'

const SIDE = 64
/** Opaque black, but for what `change` sets. */
function picture(change = () => {}, Values = Uint8Array) {
  const isBytes = Values === Uint8Array
  const values = new Values(SIDE * SIDE * 4).map((_, at) => (at % 4 < 3 ? 0 : isBytes ? 255 : 1))
  change((x, y, channel, value) => (values[(y * SIDE + x) * 4 + channel] = value))
  return { width: SIDE, height: SIDE, values, kind: isBytes ? 'bytes' : 'floats' }
}
const square = (side, value) =>
  picture((set) => {
    for (let at = 0; at < side * side * 3; at++)
      set(Math.floor(at / 3) % side, Math.floor(at / 3 / side), at % 3, value)
  })

test('a small, bright change counts for more than a faint one all over', () => {
  const [spot, haze] = [square(8, 255), square(SIDE, 1)]
  expect(changeOf(picture(), spot)).toEqual({
    verdict: 'changed',
    changedShare: 1 / 64,
    error: expect.closeTo(1 / 16),
  })
  expect(changeOf(picture(), haze)).toEqual({ verdict: 'close', changedShare: 1, error: 0 })
  expect([picture(), spot, haze].map(isOneColour)).toEqual([true, false, true])
})

test('NaN equals itself, and is never the same as a number, though both may show as black', () => {
  const broken = () => picture((set) => set(5, 5, 0, NaN), Float32Array)
  expect(changeOf(broken(), broken())).toEqual({ verdict: 'same', changedShare: 0, error: 0 })
  expect(changeOf(broken(), picture(undefined, Float32Array))).toMatchObject({
    verdict: 'close',
    changedShare: 1 / SIDE ** 2,
  })
})
