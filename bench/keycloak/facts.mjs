// What each task enters, whoever does it.
export const REALM = "orchard";

export const USER = { username: "ines", email: "ines@orchard.example", firstName: "Ines", lastName: "Varga" };
export const CLIENT = { clientId: "cider-shop", name: "Cider shop", redirect: "https://shop.orchard.example/signed-in" };
export const MEMBER = { username: "omar", group: "Pickers" };
