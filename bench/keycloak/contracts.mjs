// The Keycloak tasks as contracts. Each runs after signing in to the realm's admin console.
import { CLIENT, MEMBER, REALM, USER } from "./facts.mjs";

export const START = `/admin/master/console/#/${REALM}`;

export const signIn = (user) => [
  { fill: "Username or email", value: user },
  { fill: "Password", value: "{{password}}" },
  { click: "Sign In", effect: "submit", expect: { text: "Realm settings" } },
];

export const addUser = {
  goal: "Add a user",
  steps: [
    { click: "Users" },
    { click: "Add user" },
    { fill: "Username", value: USER.username },
    { fill: "Email", value: USER.email },
    { fill: "First name", value: USER.firstName },
    { fill: "Last name", value: USER.lastName },
    { click: "Create", effect: "submit" },
  ],
  success: [{ text: "The user has been created" }],
};

export const createClient = {
  goal: "Register a confidential client with its redirect address",
  steps: [
    { click: "Clients" },
    { click: "Create client" },
    { fill: "Client ID", value: CLIENT.clientId },
    { fill: "Name", value: CLIENT.name },
    { click: "Next" },
    { check: "Client authentication" },
    { click: "Next" },
    { fill: "Valid redirect URIs", value: CLIENT.redirect },
    { click: "Save", effect: "submit" },
  ],
  success: [{ text: "Client created successfully" }],
};

export const joinGroup = {
  goal: "Find a user and put him in a group",
  steps: [
    { click: "Users" },
    { fill: "Search user", value: MEMBER.username },
    { press: "Enter" },
    { click: { role: "link", name: MEMBER.username }, expect: { text: "Role mapping" } },
    { click: { role: "tab", name: "Groups" } },
    { click: "Join Group" },
    { check: MEMBER.group },
    { click: "Join", effect: "submit" },
  ],
  success: [{ text: "Added group membership" }],
};
