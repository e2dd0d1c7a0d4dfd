// What the pages in this folder share. A form's Save tells the site what the library itself holds.
/* global Vue, PrimeVue, PrimeUIX, saw, show */
/* eslint no-unused-vars: off -- the pages use them */
const towns = ["Aberdeen", "Bath", "Cardiff", "Derby", "Ely", "Exeter", "Glasgow", "Hull", "Leeds", "Newport", "Newport Pagnell", "Oxford", "Perth", "Ripon", "Stirling", "Truro", "Wells", "York"];
const optionTags = (...chosen) => towns.map((town) => `<option ${chosen.includes(town) ? "selected" : ""}>${town}</option>`).join("");
const day = (date) => date && new Date(date).toLocaleDateString("sv");
const minute = (date) => date && new Date(date).toLocaleString("sv").slice(0, 16);

function load(...files) {
  document.write(`<body style="font-family:sans-serif">`);
  for (const file of files) document.write(file.endsWith(".css") ? `<link rel=stylesheet href="$LIB/${file}">` : `<script src="$LIB/${file}"></script>`);
}

function form(html, state) {
  document.write(`<main style="margin:24px;max-width:640px"><h1>Booking</h1><form id=form>${html}<p style="margin-top:24px"><button>Save</button></p></form></main>`);
  addEventListener("submit", (event) => { event.preventDefault(); saw(state()); show("Saved"); });
}

function vueForm(plugin, html, data, state = (app) => app.v) {
  form(html, () => state(app));
  const app = Vue.createApp({ data: () => ({ towns, ...data }) }).use(plugin).mount("main");
}

const kits = {
  element: ["vue/dist/vue.global.prod.js", "element-plus/dist/index.full.min.js", "element-plus/dist/index.css"],
  vuetify: ["vue/dist/vue.global.prod.js", "vuetify/dist/vuetify-labs.js", "vuetify/dist/vuetify-labs.min.css"],
  quasar: ["vue/dist/vue.global.prod.js", "quasar/dist/quasar.umd.prod.js", "quasar/dist/quasar.prod.css"],
  jquery: ["jquery/dist/jquery.min.js", "jquery-ui-dist/jquery-ui.min.js", "jquery-ui-dist/jquery-ui.min.css"],
  fomantic: ["jquery/dist/jquery.min.js", "fomantic-ui-css/semantic.min.js", "fomantic-ui-css/semantic.min.css"],
};

function primeVue(app) {
  app.use(PrimeVue.Config, { theme: { preset: PrimeUIX.Themes.Aura } });
  for (const name of ["Select", "MultiSelect", "DatePicker", "InputNumber"]) app.component(`p-${name.toLowerCase()}`, PrimeVue[name]);
}
