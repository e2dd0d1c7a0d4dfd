// What each task enters, whoever does it.
export const POST = { title: "Pressing day", body: "Bring your windfalls to the barn.", category: "Harvest" };
export const REPLY = { to: "Can quinces be grafted on pear?", text: "Yes, in early spring." };
export const USER = { username: "ines", email: "ines@orchard.example", firstName: "Ines", lastName: "Varga", role: "Editor" };
