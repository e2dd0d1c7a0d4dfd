// What each task enters, whoever does it.
export const REPO = "/nora/garden";
export const email = (user) => `${user}@garden.example`;

export const NEW_REPO = { name: "compost", description: "Notes on the heap", gitignore: "Node", license: "MIT", branch: "trunk" };
export const ISSUE = { title: "The pump is leaking", body: "There is a puddle by bed four.", label: "bug", milestone: "v2.1", assignee: "sam" };
export const EDIT = { file: "watering.yml", text: "beds:\n  minutes: 20\n  mornings: true\ndays: 4\n", message: "Water for longer", branch: "dry-summer" };
export const SETTINGS = { description: "Plans for the allotment", website: "https://garden.example", collaborator: "priya" };
export const RELEASE = { tag: "v2.0.0-beta", title: "Spring preview", notes: "Try the new timer.", file: "seeds.txt", content: "radish\nchard\nleek\n" };
export const LEAVER = "tom";
