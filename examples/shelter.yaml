# stillworld design render examples/shelter.yaml
name: Walkers' shelter
type: shelter
materials:
  - name: shingles
    file: shingles.svg
parts:
  - {id: floor, shape: cube, y: 0.1, width: 4, height: 0.2, depth: 3, material: stone, solid: true}
  - {id: back, shape: cube, y: 1.4, z: -1.4, width: 4, height: 2.4, depth: 0.2, colour: "#e8dcc4", solid: true}
  - id: post
    shape: cube
    x: -1.9
    y: 1.4
    z: 1.4
    width: 0.16
    height: 2.4
    depth: 0.16
    material: wood
    solid: true
    repeat: {count: 2, step: {x: 3.8}}
  - {id: bench, shape: cube, y: 0.42, z: -1.08, width: 3, height: 0.44, depth: 0.44, material: wood, solid: true}
  - &roof {id: roof_back, shape: wedge, y: 3.1, z: -0.9, width: 4.6, height: 1, depth: 1.8, surface: shingles, tiling: 2}
  - {<<: *roof, id: roof_front, z: 0.9, yaw: 180}
includes:
  - {design: Street Lamp, x: 3.2, z: 1.5}
