// A frozen frame replays exactly, shows what a change does, and leaves the page as it was.
import { useFreezing } from '../support/replay.js'

const { open, expectUnharmed } = useFreezing()
const SAME = { verdict: 'same', changedShare: 0, error: 0 }
const RED = {
  webgl: '#version 300 es\nout highp vec4 result; void main() { result = vec4(1, 0, 0, 1); }',
  webgpu: '@fragment fn fs() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }',
}

test.each(['webgl', 'webgpu'])(
  '%s: changes to a simulation are tried, and it goes on as before',
  async (scene) => {
    const query = `scene=${scene}`
    const { realm, profiler } = await open(query)
    const frame = await profiler.freeze()
    const drawn = await realm.evaluate('hashes.length')

    const { saved, picture } = await frame.try({ leaveOut: 'Hidden' })
    expect(picture).toEqual(SAME)
    expect(saved.interval[0]).toBeLessThanOrEqual(saved.ms)
    // Its target holds the same from the frame before, and it is needed all the same.
    expect((await frame.try({ leaveOut: 'backdrop > Paint' })).picture.verdict).toBe('changed')
    const edited = await frame.try({ scope: 'Paint', fragmentShader: RED[scene] })
    expect(edited.picture.changedShare).toBeGreaterThan(0.9)

    await expect(frame.try({ scope: 'Paint', fragmentShader: 'nonsense' })).rejects.toThrow(
      /^try\(\): the altered/,
    )
    await expect(frame.try({ leaveOut: 'Mist' })).rejects.toThrow(
      /no scope 'Mist'. It has .*'backdrop > Paint'/,
    )
    await expect(frame.try({ scope: 'Paint' })).rejects.toThrow(TypeError)
    await expect(profiler.start()).rejects.toThrow('a frame is frozen')
    expect(await realm.evaluate('hashes.length')).toBe(drawn)

    await frame.resume()
    await expect(frame.try({ leaveOut: 'Hidden' })).rejects.toThrow('the page has been resumed')
    await expectUnharmed(realm, query)
  },
)
