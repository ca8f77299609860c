// Distinguishes the names that people give in a scene graph from those that engines and exporters fill in.

import type { EngineNames, Foreign } from '../scopes/engine-names.js'

const DEFAULT_MATERIAL =
  /^(?:[Dd]efault [Mm]aterial|(?:EmitterMaterial:)?Untitled|unspecified|colorShader|__DEFAULT|__GLTFLoader\._default|defaultGlbMaterial(?:-\w+)?)$/
const DEFAULT_NODE =
  /^(?:Untitled|(?:Aux|OSG_|Sketchfab_)?Scene|Root|(?:GLTF_Scene)?RootNode.*|__root__|Sketchfab_model|(?:[Mm]esh|[Nn]ode|Object)_\d+(?:_\d+)?|node\d+|(?:Shadow Map|Point Light Shadow) [/[].*)$/

/** The pass that draws the camera's view to a target, for effects to work on. */
export const MAIN_SCENE = 'main scene'
export const POST_PROCESSING = 'post-processing'

export function materialName(material: Foreign): string | undefined {
  const name = material?.name
  return name && !DEFAULT_MATERIAL.test(name) ? String(name) : undefined
}

export function nodeName(node: Foreign): string | undefined {
  const name = node?.name
  if (name && !DEFAULT_NODE.test(name)) return String(name)
  // A-Frame's users name the element, which its objects point to.
  const entity = node?.el
  return entity?.isEntity && entity.id && !entity.isScene ? `#${entity.id}` : undefined
}

/** The node's own name, or else its nearest named ancestor's. */
export function nearestName(node: Foreign): string | undefined {
  for (let at = node; at; at = at.parent) {
    const name = nodeName(at)
    if (name) return name
  }
  return undefined
}

/** Such as `shadow map (SpotLight) #2`. `kind` serves if no name is near the light's `node`. */
export function shadowMapName(names: EngineNames, node: Foreign, kind: string): string {
  return names.distinct(node, `shadow map (${nearestName(node) ?? kind})`)
}
