// What can be known from a renderer's name.

export function isSoftwareRenderer(renderer: string): boolean {
  return /SwiftShader|llvmpipe|softpipe|lavapipe|Basic Render|Software/i.test(renderer)
}
