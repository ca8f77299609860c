/** The name that the page put on a program or a framebuffer, in the form that Spector.js reads. */
export function labelOf(object: object): string | undefined {
  const name = (object as { __SPECTOR_Metadata?: { name?: unknown } }).__SPECTOR_Metadata?.name
  return name ? String(name) : undefined
}
