/** A scene of the examples folder. The build packs it with the files that it names. */
export interface Example {
  id: string;
  group: string;
  title: string;
  folder: string;
  scene: string;
  /** The tuning of the mover that the player starts with, if that is a file. */
  tuning?: string;
  /** Simulated seconds that are played before the first picture. */
  skip?: number;
  /** How many times farther than usual the camera starts. */
  zoom?: number;
}

type Row = [title: string, path: string, more?: Pick<Example, "tuning" | "skip" | "zoom">];

const GROUPS: Record<string, Row[]> = {
  Animals: [
    ["Rigged horse", "horse/terrace", { tuning: "horse.lua", skip: 1.5, zoom: 1.15 }],
    ["Ridden horse", "rider/paddock", { tuning: "horse.lua" }],
    ["Wolf and hare", "wolf/forest", { tuning: "wolf.lua" }],
    ["Hills and a ruin", "meadow/ride", { tuning: "horse.lua" }],
  ],
  Games: [
    ["Sheepdog trial", "sheepdog/trial", { tuning: "dog.lua" }],
    ["Ride through a wood", "wood/wood"],
    ["Small planets", "planets/planets", { tuning: "hero.lua" }],
  ],
  Movement: [
    ["Turning circles", "turning/turning", { zoom: 2.5 }],
    ["Obstacle course", "course/course", { zoom: 2 }],
    ["Root motion", "root_motion/root_motion", { zoom: 2 }],
  ],
  Routes: [
    ["Herd at a gate", "routes/herd", { zoom: 2.2 }],
    ["Bridge and stairs", "routes/floors", { zoom: 1.8 }],
    ["Parking a cart", "routes/yard", { zoom: 1.8 }],
    ["Across country", "routes/country"],
    ["Round a planet", "routes/planet", { zoom: 1.8 }],
  ],
  Gravity: [
    ["Over the poles", "gravity/poles"],
    ["Planet hopping", "gravity/hop", { zoom: 2.5 }],
    ["Inside a ring", "gravity/ring"],
    ["Flipping room", "gravity/flip"],
  ],
};

export const EXAMPLES: Example[] = Object.entries(GROUPS).flatMap(([group, rows]) =>
  rows.map(([title, path, more]) => {
    const [folder, stem] = path.split("/") as [string, string];
    return { id: `${folder}-${stem}`, group, title, folder, scene: `${stem}.lua`, ...more };
  }),
);
