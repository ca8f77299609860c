// The self-check on SwiftShader. spec/slow-timing has it on other drivers and browsers.
import { useFolder } from '../support/cli.js'

const folder = useFolder()

test('doctor says what it found, and that it is software', () => {
  const { status, stdout } = folder.run(['doctor', '--software'])
  expect(stdout).toMatch(
    /Browser +\w+\/\d+.*SwiftShader.*Software +yes.*WebGL2 yes.*Self-check +reliable.*scale.*Sync timer +reliable.*waits for.*WebGPU.*4 times the work.*timer: 'query'/s,
  )
  expect(status).toBe(0)
})
