// The WordPress tasks as contracts. Each runs after signing in.
import { POST, REPLY, USER } from "./facts.mjs";

export const START = "/wp-login.php";

export const signIn = (user) => [
  { fill: "Username or Email Address", value: user },
  { fill: "Password", value: "{{password}}" },
  { click: "Log In", effect: "submit", expect: { title: "Dashboard" } },
];

export const publishPost = {
  goal: "Write a post in the block editor, and publish it in a category",
  scope: { effects: ["none", "local", "submit", "publish"] },
  steps: [
    { goto: "/wp-admin/post-new.php" },
    { fill: "Add title", value: POST.title },
    { click: "Categories" },
    { check: POST.category },
    { click: "Add default block" },
    { fill: "Empty block", value: POST.body },
    { click: "Publish" },
    { click: { name: "Publish", within: { role: "region", name: "Editor publish" } }, effect: "publish" },
  ],
  success: [{ text: "is now live" }],
};

export const answerComment = {
  goal: "Approve a reader's question and answer it",
  steps: [
    { goto: "/wp-admin/edit-comments.php" },
    { hover: REPLY.to },
    { click: { name: "Reply to this comment", within: REPLY.to } },
    { fill: { role: "textbox", name: "Comment" }, value: REPLY.text },
    { click: "Approve and Reply", effect: "submit" },
  ],
  success: [{ text: REPLY.text }],
};

export const addUser = {
  goal: "Add an editor, without sending her mail",
  steps: [
    { goto: "/wp-admin/user-new.php" },
    { fill: "Username (required)", value: USER.username },
    { fill: "Email (required)", value: USER.email },
    { fill: "First Name", value: USER.firstName },
    { fill: "Last Name", value: USER.lastName },
    { uncheck: "Send the new user an email about their account." },
    { select: "Role", value: USER.role },
    { click: { role: "button", name: "Add New User" }, effect: "submit" },
  ],
  success: [{ text: "New user created" }],
};
