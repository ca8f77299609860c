/** Whether a window opened from here would be seen by the user. */
export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, SSH_CONNECTION } = process.env
  if (process.platform === 'darwin' || process.platform === 'win32') return !SSH_CONNECTION
  return Boolean(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME)
}
