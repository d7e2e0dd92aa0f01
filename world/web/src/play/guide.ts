export interface GuideSection {
  readonly title: string;
  readonly rows: readonly (readonly [keys: string, effect: string])[];
}

export const CONTROLS_GUIDE: readonly GuideSection[] = [
  {
    title: "Walking",
    rows: [
      ["Click the ground", "Walk there. Floors and stairs count"],
      ["W A S D", "Walk ahead, left, back or right, as the camera faces"],
      ["↑ ↓", "Walk ahead or back"],
      ["Shift", "Run, while it is held. Shift click runs all the way"],
      ["Space", "Jump"],
    ],
  },
  {
    title: "Riding",
    rows: [
      ["F", "Board or sit on the nearest thing, and get off again"],
      ["W, or ↑", "Go forward"],
      ["S, or ↓", "Brake, and then reverse"],
      ["A D, or ← →", "Steer"],
      ["Shift, in a car", "Boost, and then wait for it to recharge"],
      ["Space", "Hop a bicycle, a skateboard, a scooter or a boat"],
      ["Space, Shift, in a plane", "Climb or descend. It needs 72 km/h to take off"],
    ],
  },
  {
    title: "Games",
    rows: [
      ["Walk or run into the ball", "Dribble it"],
      ["F", "Kick or shoot, the way that you last walked"],
    ],
  },
  {
    title: "Looking",
    rows: [
      ["Drag", "Swing the camera round"],
      ["Q E, or ← →", "Turn left or right"],
      ["Page Up, Page Down", "Look up or down"],
      ["Wheel, pinch, or + −", "Zoom in or out"],
    ],
  },
  {
    title: "Things",
    rows: [
      ["Click a thing", "Select it, and see what can be done"],
      ["Right-click", "Select anything, even a floor"],
      ["F", "Use or board the nearest thing in reach"],
      ["N, Shift N", "Select the next or the previous thing nearby, even a broken one"],
    ],
  },
  {
    title: "Rooms",
    rows: [
      ["H", "Open the room's plan and contents, for Tab and Enter"],
      ["Click a room on a plan", "Walk there, opening doors on the way"],
      ["Click what shows a hint, or F", "Use it, look at it, go through it or pick it up"],
    ],
  },
  {
    title: "Touch",
    rows: [
      ["Tap", "Walk there, or select a thing"],
      ["Press and hold", "Select anything, even a floor"],
      ["The stick", "Walk, or drive. Push it past its rim to run"],
      ["The buttons on the right", "Jump, board, get off, kick, boost, climb and descend"],
      ["Drag, pinch", "Look round, zoom"],
    ],
  },
];
