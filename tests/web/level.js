/** A GLB of a floor at the height `y`, 40 m square round (100, 100), under a roof. */
export function hall(y) {
  const corners = [
    [80, 80],
    [80, 120],
    [120, 120],
    [80, 80],
    [120, 120],
    [120, 80],
  ];
  const points = [y + 8, y].flatMap((height) => corners.flatMap(([x, z]) => [x, height, z]));
  const data = Buffer.from(new Float32Array(points).buffer);
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        type: "VEC3",
        count: 12,
        min: [80, y, 80],
        max: [120, y + 8, 120],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  });
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const chunks = Buffer.concat([
    words(text.length),
    Buffer.from("JSON"),
    text,
    words(data.length),
    Buffer.from("BIN\0"),
    data,
  ]);
  return Buffer.concat([Buffer.from("glTF"), words(2, 12 + chunks.length), chunks]);
}
