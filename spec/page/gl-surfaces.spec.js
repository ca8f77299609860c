import { stateCalls } from '../../lib/page/webgl/state/state-calls.js'
import { GlSurfaces } from '../../lib/page/webgl/state/surfaces.js'

const [TEXTURE_2D, RGBA, BYTE] = [0x0de1, 0x1908, 0x1401]

test.each([
  ['an image', 'texImage2D', [RGBA, BYTE, { naturalWidth: 512, naturalHeight: 256, width: 9 }]],
  ['a video', 'texImage2D', [RGBA, BYTE, { videoWidth: 512, videoHeight: 256, width: 0 }]],
  ['a bitmap', 'texImage2D', [RGBA, BYTE, { width: 512, height: 256 }]],
  ['compressed data', 'compressedTexImage2D', [512, 256, 0, new Uint8Array(8)]],
  ['a copy', 'copyTexImage2D', [0, 0, 512, 256, 0]],
])('a placeholder takes the size of %s', (_, call, rest) => {
  const texture = {}
  const surfaces = new GlSurfaces({ getParameter: () => texture })
  const calls = stateCalls()
  calls.texImage2D.after({ surfaces }, [TEXTURE_2D, 0, RGBA, 1, 1, 0, RGBA, BYTE, null])
  calls[call].after({ surfaces }, [TEXTURE_2D, 0, RGBA, ...rest])
  calls.texImage2D.after({ surfaces }, [TEXTURE_2D, 1, RGBA, RGBA, BYTE, { width: 2, height: 2 }])
  expect(surfaces.surfaceOf(texture).storage).toMatchObject({ width: 512, height: 256 })
})
