/** Sets every piece of state that could get in the way of a private draw, clear or read. */
self.setAwkwardState = (gl) => {
  const framebuffer = () => {
    const [target, storage] = [gl.createFramebuffer(), gl.createRenderbuffer()]
    gl.bindRenderbuffer(gl.RENDERBUFFER, storage)
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA4, 8, 8)
    gl.bindFramebuffer(gl.FRAMEBUFFER, target)
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, storage)
    return target
  }
  const [read] = [framebuffer(), framebuffer()]
  for (const name of [gl.SCISSOR_TEST, gl.CULL_FACE, gl.DEPTH_TEST]) gl.enable(name)
  gl.scissor(3, 3, 2, 2)
  gl.cullFace(gl.FRONT_AND_BACK)
  gl.viewport(1, 2, 3, 4)
  gl.colorMask(false, false, false, false)
  gl.clearColor(1, 0, 1, 1)
  gl.pixelStorei(gl.PACK_ALIGNMENT, 8)
  // Enabled with no buffer, this would make any draw with the app's vertex array fail.
  gl.enableVertexAttribArray(3)
  if (!gl.readBuffer) return
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read)
  gl.enable(gl.RASTERIZER_DISCARD)
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer())
  for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS])
    gl.pixelStorei(name, 5)
  gl.getExtension('OES_draw_buffers_indexed')?.colorMaskiOES(1, true, false, true, false)
}

const objectIds = new Map()

/** Every parameter that the context will tell, as plain data. */
self.readGlState = (gl) => {
  const state = { error: gl.getError() }
  const plain = (value) => {
    if (typeof value !== 'object' || value === null) return value
    if ('length' in value) return Array.from(value)
    if (!objectIds.has(value)) objectIds.set(value, objectIds.size)
    return `object ${objectIds.get(value)}`
  }
  for (const name in gl) {
    if (
      !/BINDING|_TEST$|^(UN)?PACK_|MASK$|_VALUE$|^(VIEWPORT|SCISSOR_BOX|CURRENT_PROGRAM|BLEND|CULL_FACE|RASTERIZER_DISCARD|ACTIVE_TEXTURE|READ_BUFFER)$/.test(
        name,
      )
    )
      continue
    state[name] = plain(gl.getParameter(gl[name]))
  }
  for (const index of [0, 3]) {
    state[`attribute ${index}`] = [
      gl.VERTEX_ATTRIB_ARRAY_ENABLED,
      gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
    ].map((name) => plain(gl.getVertexAttrib(index, name)))
  }
  if (gl.getExtension('OES_draw_buffers_indexed'))
    state.secondMask = plain(gl.getIndexedParameter(gl.COLOR_WRITEMASK, 1))
  // Some of the names above are not parameters.
  while (gl.getError());
  return state
}

self.readCanvas = (gl) => {
  const pixels = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4)
  gl.readPixels(
    0,
    0,
    gl.drawingBufferWidth,
    gl.drawingBufferHeight,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    pixels,
  )
  return pixels.join()
}
