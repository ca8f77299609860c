// What validation finds, and how it is worded.

import type { ErrorObject } from 'ajv'

export interface Finding {
  /** An error is what speedscope can't open or would show wrong. */
  severity: 'error' | 'warning'
  message: string
  profile?: number
  profileName?: string
  event?: number
  sample?: number
  scope?: string
  /** How often the same thing was found in this profile. The place given is the first. */
  count: number
}

type Place = Pick<Finding, 'event' | 'sample' | 'scope'>

/** Collects the findings of one profile, or of the file's top level, one for each kind. */
export class Findings {
  readonly #byKind = new Map<string, Finding>()
  readonly #all: Finding[]
  readonly #profile: Pick<Finding, 'profile' | 'profileName'>

  constructor(all: Finding[], profile: Pick<Finding, 'profile' | 'profileName'> = {}) {
    this.#all = all
    this.#profile = profile
  }

  error(message: string, place: Place = {}): void {
    this.#add('error', message, message, place)
  }

  warn(message: string, place: Place = {}): void {
    this.#add('warning', message, message, place)
  }

  /** Schema violations are warnings. Those that do harm get an error of their own as well. */
  schema(errors: ErrorObject[] | null | undefined, subject: string, place: Place = {}): void {
    for (const { instancePath, schemaPath, message, params } of errors ?? []) {
      const path = instancePath.slice(1).replaceAll('/', '.') || subject
      const allowed: unknown = params.allowedValues ?? params.allowedValue
      const rule = allowed ? `must be ${[allowed].flat().join(' or ')}` : message
      this.#add('warning', subject + schemaPath, `breaks the schema: ${path} ${rule}`, place)
    }
  }

  #add(severity: Finding['severity'], kind: string, message: string, place: Place): void {
    const known = this.#byKind.get(kind)
    if (known) {
      known.count++
      return
    }
    const finding = { severity, message, ...this.#profile, ...place, count: 1 }
    this.#byKind.set(kind, finding)
    this.#all.push(finding)
  }
}

export function describeFinding(finding: Finding): string {
  const { profile, profileName, event, sample, scope, message, count } = finding
  const place = [
    profile !== undefined && `profile ${profile}${profileName ? ` "${profileName}"` : ''}`,
    event !== undefined && `event ${event}`,
    sample !== undefined && `sample ${sample}`,
    scope !== undefined && `scope "${scope}"`,
  ].filter(Boolean)
  return `${place.join(', ')}${place.length ? ': ' : ''}${message}${count > 1 ? ` (${count} times)` : ''}`
}
