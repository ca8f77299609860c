// Gives a recording its scene, with all that the page's source maps add to it.

import type { Recording } from '../model/recording.js'
import { sceneOf, type SceneEntry } from '../model/scene-log.js'
import type { CodeLookup } from '../model/stack.js'

export function withScene(recording: Recording, log: SceneEntry[], code: CodeLookup): Recording {
  const scene = sceneOf(log, code)
  const notes = [...recording.facts!.notes, ...code.notes()]
  return { ...recording, facts: { ...recording.facts!, scene, notes } }
}
