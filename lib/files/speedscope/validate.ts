// Checks a file's name and top level against what speedscope really accepts.

import { SCHEMA_URL } from './file.js'
import { Findings, type Finding } from './findings.js'
import { FrameTable } from './frame-table.js'
import { checkFile } from './generated/schema-checks.js'
import { isObject, looseIndex, shown, type JsonObject } from './loose-json.js'
import { whyTooNew } from './metadata.js'
import { validateProfile } from './validate-profile.js'

/** Speedscope picks an importer by these names before it looks at the content. */
const OTHER_IMPORTERS =
  /(Trace|Profile)-\d{8}T\d{6}|^callgrind\.|-recording\.json$|\.(chrome|stackprof|v8log)\.json$|\.(instruments|linux-perf|collapsedstack)\.txt$|\.heapprofile$/

export function isSpeedscopeName(fileName: string): boolean {
  return fileName.endsWith('.speedscope.json')
}

export function whyNameMisleads(fileName: string): string | null {
  return !isSpeedscopeName(fileName) && OTHER_IMPORTERS.test(fileName)
    ? 'this file name sends speedscope to another importer; end it in .speedscope.json'
    : null
}

/** Says what the JSON is instead, if it isn't even meant to be a speedscope file. */
export function whyNotAProfile(json: unknown): string | null {
  if (isObject(json) && ('profiles' in json || json.$schema === SCHEMA_URL)) return null
  const isTrace = Array.isArray(json)
    ? isObject(json[0]) && 'ph' in json[0]
    : isObject(json) && 'traceEvents' in json
  if (isTrace) return 'not a speedscope file: it is a Chrome trace, which ui.perfetto.dev opens'
  if (isObject(json) && 'nodes' in json && 'samples' in json) {
    return 'not a speedscope file: it is a V8 CPU profile; open it in speedscope and export it'
  }
  return 'not a speedscope file: the JSON has no "profiles"'
}

/** Whether speedscope would open this and show it right. Without a name, that is left unjudged. */
export function validate(json: unknown, fileName?: string): Finding[] {
  const all: Finding[] = []
  const found = new Findings(all)
  const notAProfile = whyNotAProfile(json)
  if (notAProfile) {
    found.error(notAProfile)
    return all
  }
  const file = json as JsonObject
  const { profiles, shared, activeProfileIndex } = file
  const frames = isObject(shared) ? shared.frames : undefined
  if (!Array.isArray(profiles)) found.error(`profiles is ${shown(profiles)}, not a list`)
  else if (profiles.length === 0) found.error('the file has no profiles')
  else if (!Array.isArray(frames)) found.error(`shared.frames is ${shown(frames)}, not a list`)
  else {
    if (fileName !== undefined) validateName(file, fileName, found)
    if (!checkFile(json)) found.schema(checkFile.errors, 'the file')
    if (activeProfileIndex && looseIndex(activeProfileIndex, profiles.length) < 0) {
      const last = profiles.length - 1
      found.error(
        `activeProfileIndex is ${shown(activeProfileIndex)}, but the last profile is ${last}`,
      )
    }
    const table = new FrameTable(frames)
    profiles.forEach((profile: unknown, index) => {
      const name = isObject(profile) ? profile.name : undefined
      const profileName = typeof name === 'string' ? name : undefined
      const foundInProfile = new Findings(all, { profile: index, profileName })
      validateProfile(profile, table, foundInProfile)
      const tooNew = whyTooNew(profile)
      if (tooNew) foundInProfile.warn(tooNew)
    })
  }
  return all
}

function validateName(file: JsonObject, fileName: string, found: Findings): void {
  const misleads = whyNameMisleads(fileName)
  if (misleads) found.warn(misleads)
  if (file.$schema !== SCHEMA_URL && !isSpeedscopeName(fileName)) {
    found.error(
      `speedscope won't recognise the file: end its name in .speedscope.json, or set $schema to ${SCHEMA_URL}`,
    )
  }
}
