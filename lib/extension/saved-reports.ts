// The latest profiles, in the extension's own storage, so that none is lost with its tab or panel.

import type { SpeedscopeFile } from '../files/speedscope/file.js'

const MAX_REPORTS = 10
const LIST = 'reports'

/** Its id is when it was saved. */
export interface SavedReport {
  id: number
  title: string
}

/** Newest first. */
export function listReports(): SavedReport[] {
  return JSON.parse(localStorage.getItem(LIST) ?? '[]')
}

export async function saveReport(file: SpeedscopeFile): Promise<number> {
  const id = Date.now()
  const folder = await navigator.storage.getDirectory()
  const stream = await (await folder.getFileHandle(`${id}`, { create: true })).createWritable()
  await stream.write(JSON.stringify(file))
  await stream.close()
  localStorage.setItem(LIST, JSON.stringify([{ id, title: file.name }, ...listReports()]))
  for (const old of listReports().slice(MAX_REPORTS)) await deleteReport(old.id)
  return id
}

/** Null if it is no longer kept. */
export async function readReport(id: number): Promise<File | null> {
  if (!listReports().some((each) => each.id === id)) return null
  const folder = await navigator.storage.getDirectory()
  return (await folder.getFileHandle(`${id}`)).getFile()
}

export async function deleteReport(id: number): Promise<void> {
  localStorage.setItem(LIST, JSON.stringify(listReports().filter((each) => each.id !== id)))
  await (await navigator.storage.getDirectory()).removeEntry(`${id}`)
}
