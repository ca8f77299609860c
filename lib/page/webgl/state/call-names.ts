// WebGL's calls that make the GPU work, by kind, with those of extensions.

export const DRAW_CALLS = [
  'drawArrays',
  'drawElements',
  'drawArraysInstanced',
  'drawElementsInstanced',
  'drawRangeElements',
  'drawArraysInstancedANGLE',
  'drawElementsInstancedANGLE',
  'multiDrawArraysWEBGL',
  'multiDrawElementsWEBGL',
  'multiDrawArraysInstancedWEBGL',
  'multiDrawElementsInstancedWEBGL',
  'drawArraysInstancedBaseInstanceWEBGL',
  'drawElementsInstancedBaseVertexBaseInstanceWEBGL',
  'multiDrawArraysInstancedBaseInstanceWEBGL',
  'multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL',
]

export const CLEAR_CALLS = [
  'clear',
  'clearBufferfv',
  'clearBufferiv',
  'clearBufferuiv',
  'clearBufferfi',
]

export const COPY_CALLS = [
  'copyTexImage2D',
  'copyTexSubImage2D',
  'copyTexSubImage3D',
  'copyBufferSubData',
]

export const TEXTURE_UPLOAD_CALLS = [
  'texImage2D',
  'texImage3D',
  'texSubImage2D',
  'texSubImage3D',
  'compressedTexImage2D',
  'compressedTexImage3D',
  'compressedTexSubImage2D',
  'compressedTexSubImage3D',
]

export const BUFFER_UPLOAD_CALLS = ['bufferData', 'bufferSubData']

export const READ_BACK_CALLS = ['readPixels', 'getBufferSubData']
