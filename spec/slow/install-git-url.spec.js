// The package as npm builds it from a clone.
import { useFolder } from '../support/cli.js'
import { copySources, INSTALL_TIMEOUT_MS, installAndUse, run } from '../support/install.js'

const folder = useFolder()

test(
  'a git URL installs and works',
  () => {
    const copy = copySources(folder)
    run(copy, 'git', 'init')
    run(copy, 'git', 'add', '.')
    run(
      copy,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      'commit',
      '-m',
      'Test',
    )
    installAndUse(folder, `git+file://${copy}`)
  },
  INSTALL_TIMEOUT_MS,
)
