/** A small deferred renderer, with a scope around each pass. Returns the function that draws. */
window.createRenderer = (gl, profiler) => {
  const { createProgram, createTarget, bind } = window.createGlHelpers(gl)
  if (
    !gl.getExtension('EXT_color_buffer_float') &&
    !gl.getExtension('EXT_color_buffer_half_float')
  ) {
    throw new Error('This example needs floating-point render targets.')
  }
  const use = Object.fromEntries(
    Object.entries(window.shaders).map(([name, sources]) => [name, createProgram(sources)]),
  )
  const { width, height } = gl.canvas
  const screen = { framebuffer: null, width, height }
  const shadows = createTarget(1024, 1024, [gl.DEPTH_COMPONENT24])
  const gBuffer = createTarget(width, height, [
    gl.RGBA16F,
    gl.RGBA16F,
    gl.RGBA8,
    gl.DEPTH_COMPONENT24,
  ])
  const scene = createTarget(width, height, [gl.RGBA16F])
  const [glow, scratch] = [0, 1].map(() => createTarget(width / 4, height / 4, [gl.RGBA16F]))
  const [positions, normals, paints] = gBuffer.textures
  const BOXES = { floor: [0, 1], columns: [1, 169], lamps: [2, 8] }

  function drawBoxes(program, name, values) {
    const [kind, count] = BOXES[name]
    program({ ...values, kind })
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 36, count)
  }

  function drawScreen(target, program, values) {
    bind(target)
    program(values)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
  }

  return function render(time) {
    const clock = { time, lampTime: time }
    gl.enable(gl.CULL_FACE)
    gl.enable(gl.DEPTH_TEST)

    profiler.withContext('shadows', () => {
      bind(shadows)
      gl.clear(gl.DEPTH_BUFFER_BIT)
      drawBoxes(use.depth, 'columns', { ...clock, fromSun: true })
    })

    profiler.withContext('geometry', () => {
      bind(gBuffer)
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
      for (const name of ['columns', 'lamps', 'floor']) {
        profiler.withContext(name, () =>
          drawBoxes(use.geometry, name, { ...clock, fromSun: false }),
        )
      }
    })
    gl.disable(gl.DEPTH_TEST)

    profiler.withContext('lighting', () => {
      const inputs = { ...clock, positions, normals, paints, shadowMap: shadows.textures[0] }
      profiler.withContext('sun', () => drawScreen(scene, use.sun, inputs))
      gl.enable(gl.BLEND)
      gl.blendFunc(gl.ONE, gl.ONE)
      profiler.withContext('point lights', () => drawScreen(scene, use.lamps, inputs))
      gl.disable(gl.BLEND)
    })

    profiler.withContext('bloom', () => {
      profiler.withContext('threshold', () =>
        drawScreen(glow, use.threshold, { source: scene.textures[0] }),
      )
      for (const spread of [1, 1.5]) {
        profiler.withContext('blur', () => {
          drawScreen(scratch, use.blur, {
            source: glow.textures[0],
            stride: [spread / glow.width, 0],
          })
          drawScreen(glow, use.blur, {
            source: scratch.textures[0],
            stride: [0, spread / glow.height],
          })
        })
      }
    })

    profiler.withContext('tone map', () => {
      drawScreen(screen, use.toneMap, { scene: scene.textures[0], glow: glow.textures[0] })
    })
  }
}
