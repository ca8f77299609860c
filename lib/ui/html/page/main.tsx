// The report page's entry. It runs from disk, and reads only what is in its own file.

import { render } from 'preact'
import { App } from './app.js'
import { readView } from './stored-data.js'
import './styles/index.css'

const root = document.getElementById('app')!
readView().then(
  (view) => {
    root.replaceChildren()
    render(<App view={view} />, root)
  },
  (error: Error) => {
    root.querySelector('p:last-child')!.textContent =
      `The rest can't be read. The file may be damaged, or this browser too old: ${error.message}`
  },
)
