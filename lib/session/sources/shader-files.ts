// Loads the places where shaders are kept outside scripts: the document, and files that it fetched.

import { fileName, isInLibraryFolder, SHADER_FILE } from '../../model/code-files.js'
import type { Realm } from '../driver.js'
import { textOfBase64, type Resources } from './resources.js'
import { SourceFile } from './source-file.js'

const MAX_FETCHED_FILES = 200
const LIST_FETCHED = `performance.getEntriesByType('resource')
  .filter(({ initiatorType }) => /^(fetch|xmlhttprequest)$/.test(initiatorType))
  .map(({ name }) => name)`

/** Hands over each as it comes. One that can't be had is passed over. */
export async function loadShaderFiles(
  realm: Realm,
  resources: Resources,
  frameId: string | undefined,
  onFile: (file: SourceFile) => void,
): Promise<void> {
  async function loadDocument(): Promise<void> {
    if (!frameId) return
    const url = realm.url().replace(/#.*/s, '')
    const text = await documentCopy(realm, frameId, url)
    resources.spend(text.length)
    onFile(new SourceFile(fileName(url), text, false))
  }

  async function loadFetched(): Promise<void> {
    const fetched = new Set((await realm.evaluate(LIST_FETCHED)) as string[])
    const urls = [...fetched].filter(
      (url) => /^https?:/.test(url) && SHADER_FILE.test(fileName(url)) && !isInLibraryFolder(url),
    )
    const loads = urls.slice(0, MAX_FETCHED_FILES).map(async (url) => {
      onFile(new SourceFile(fileName(url), await resources.load(url, frameId), false))
    })
    await Promise.allSettled(loads)
  }

  await Promise.allSettled([loadDocument(), loadFetched()])
}

/** A kept copy, since asking the server again for a page could have effects. */
async function documentCopy(realm: Realm, frameId: string, url: string): Promise<string> {
  try {
    const copy = await realm.session().send('Page.getResourceContent', { frameId, url })
    return copy.base64Encoded ? textOfBase64(copy.content) : copy.content
  } catch {
    // One that was sent with `no-store` is kept only as the answer to its request.
    return realm.host.documentText?.(url) ?? ''
  }
}
