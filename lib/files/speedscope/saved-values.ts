// Checks of the values that a saved scene and saved stalls are made of.

import type { CodeLine, StackFrame } from '../../model/stack.js'
import { isObject, type JsonObject } from './loose-json.js'

/** Of a file's or a function's name, a format and the like, which a report repeats on many rows. */
const MAX_WORD_CHARACTERS = 2000

export function listOf<Item>(
  isItem: (value: unknown) => value is Item,
): (value: unknown) => value is Item[] {
  return (value: unknown): value is Item[] => Array.isArray(value) && value.every(isItem)
}

export function isText(value: unknown): value is string {
  return typeof value === 'string'
}

export function isWord(value: unknown): value is string {
  return isText(value) && value.length <= MAX_WORD_CHARACTERS
}

export function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0
}

export function isPath(value: unknown): value is string[] {
  return listOf(isText)(value) && value.length > 0
}

export function isCodeLine(value: unknown): value is CodeLine & JsonObject {
  return isObject(value) && isWord(value.file) && isWhole(value.line) && isWhole(value.column)
}

export function isStackFrame(value: unknown): value is StackFrame {
  return isCodeLine(value) && (value.function === null || isWord(value.function))
}

export type Check = (value: unknown) => boolean

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value)
}

export function shortListOf(check: Check, most: number): Check {
  return (value) => Array.isArray(value) && value.length <= most && value.every(check)
}

export function having(checks: Record<string, Check>): Check {
  return (value) =>
    isObject(value) && Object.entries(checks).every(([name, check]) => check(value[name]))
}
