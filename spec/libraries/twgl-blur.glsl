precision highp float;
uniform sampler2D u_image;
uniform float u_radius;
varying vec2 v_uv;

void main() {
  vec4 sum = vec4(0);
  for (int tap = 0; tap < 80; tap++) {
    float angle = float(tap) * 2.4;
    sum += texture2D(u_image, v_uv + u_radius * vec2(cos(angle), sin(angle)));
  }
  gl_FragColor = sum / 80.0;
}
