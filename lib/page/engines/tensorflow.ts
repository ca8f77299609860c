// TensorFlow.js's WebGL back end. Every operation draws one quad, from the same few functions.

import type { Adapter, Engine, Foreign } from '../scopes/engine-names.js'
import { Passes } from './support/hooks.js'

/** Takes the back end. Its engine, which all copies of the library share, knows the operation. */
const adapter: Adapter = (backend, names) => {
  const engine = (globalThis as Foreign)._tfengine
  if (!isBackend(backend) || !engine) return false
  const operation = (): string | undefined => engine.state.activeScope?.name.replace(/__op$/, '')
  new Passes(names).during(backend, 'runWebGLProgram', operation)
  return names.during(backend, 'runWebGLProgram', () => names.set(operation()))
}

function isBackend(candidate: object): boolean {
  return Object.hasOwn(candidate, 'gpgpu') && Object.hasOwn(candidate, 'texData')
}

export const tensorflow: Engine = {
  name: 'TensorFlow.js',
  adapter,
  contextPaths: ['gpgpu.gl'],
  isInstance: isBackend,
}
