// The form of messages, which are clauses in a warning or an error, and sentences in a report's notes.

/** Of an error's message, which for a page's error may go on with its stack. */
export function firstLine(error: unknown): string {
  return String((error as Error)?.message ?? error).split('\n')[0]
}
export function asSentence(clause: string): string {
  return `${clause[0].toUpperCase()}${clause.slice(1)}.`
}
