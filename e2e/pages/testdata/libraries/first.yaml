- name: Element Plus select
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Town"><el-select v-model="v"><el-option v-for="t in towns" :value="t" :label="t"></el-option></el-select></el-form-item>`, {v: "Bath"})</script>
  steps: "[{select: Town, value: Wells}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Wells"]
- name: Element Plus multiple select
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Towns"><el-select v-model="v" multiple><el-option v-for="t in towns" :value="t" :label="t"></el-option></el-select></el-form-item>`, {v: ["Bath", "Ely"]}, (app) => app.v.toSorted())</script>
  steps: "[{select: Towns, value: [Ely, Newport]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Ely,Newport"]
- name: Element Plus cascader
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Place"><el-cascader v-model="v" :options="o"></el-cascader></el-form-item>`, {v: [], o: [{label: "Fruit", value: "f", children: [{label: "Pears", value: "p"}, {label: "Other", value: "fo"}]}, {label: "Roots", value: "r", children: [{label: "Beets", value: "b"}, {label: "Other", value: "ro"}]}]})</script>
  steps: "[{select: Place, value: Roots / Other}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["r,ro"]
- name: Element Plus date and time
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Arrival"><el-date-picker v-model="v" type="datetime"></el-date-picker></el-form-item>`, {v: null}, (app) => minute(app.v))</script>
  steps: "[{fill: Arrival, value: '2031-03-14 09:30'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-14 09:30"]
- name: Element Plus date range
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Stay"><el-date-picker v-model="v" type="daterange"></el-date-picker></el-form-item>`, {v: null}, (app) => app.v?.map(day))</script>
  steps: "[{fill: Stay, value: 2031-03-14 to 2031-04-02}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-14,2031-04-02"]
- name: Element Plus read-only time
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Start"><el-time-picker v-model="v" :editable="false" format="HH:mm" value-format="HH:mm"></el-time-picker></el-form-item>`, {v: "08:00"})</script>
  steps: "[{fill: Start, value: '14:35'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["14:35"]
- name: Element Plus small controls
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Breakfast"><el-switch v-model="a"></el-switch></el-form-item><el-form-item label="Guests"><el-input-number v-model="b"></el-input-number></el-form-item><el-form-item label="Budget"><el-slider v-model="c"></el-slider></el-form-item><el-form-item label="Stars"><el-rate v-model="d"></el-rate></el-form-item>`, {a: false, b: 1, c: 10, d: 1}, (app) => [app.a, app.b, app.c, app.d])</script>
  steps: "[{check: Breakfast}, {fill: Guests, value: 3}, {fill: Budget, value: 65}, {fill: Stars, value: 4}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["true,3,65,4"]
- name: Vuetify select
  page: |
    <script src=/kit.js></script><script>load(...kits.vuetify)</script>
    <script>vueForm(Vuetify.createVuetify(), `<v-select label="Town" v-model="v" :items="towns"></v-select>`, {v: "Bath"})</script>
  steps: "[{select: Town, value: York}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["York"]
- name: Vuetify autocomplete with chips
  page: |
    <script src=/kit.js></script><script>load(...kits.vuetify)</script>
    <script>vueForm(Vuetify.createVuetify(), `<v-autocomplete label="Towns" v-model="v" :items="towns" multiple chips></v-autocomplete>`, {v: ["Bath"]})</script>
  steps: "[{select: Towns, value: [Newport, Truro]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport,Truro"]
- name: Vuetify autocomplete filled
  page: |
    <script src=/kit.js></script><script>load(...kits.vuetify)</script>
    <script>vueForm(Vuetify.createVuetify(), `<v-autocomplete label="Town" v-model="v" :items="towns"></v-autocomplete>`, {v: "Bath"})</script>
  steps: "[{fill: Town, value: Newport}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport"]
- name: Vuetify date input
  page: |
    <script src=/kit.js></script><script>load(...kits.vuetify)</script>
    <script>vueForm(Vuetify.createVuetify(), `<v-date-input label="Arrival" v-model="v"></v-date-input>`, {v: null}, (app) => day(app.v))</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: Quasar select
  page: |
    <script src=/kit.js></script><script>load(...kits.quasar)</script>
    <script>vueForm(Quasar, `<q-select label="Town" v-model="v" :options="towns"></q-select>`, {v: "Bath"})</script>
  steps: "[{select: Town, value: Stirling}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Stirling"]
- name: Quasar multiple select and toggle
  page: |
    <script src=/kit.js></script><script>load(...kits.quasar)</script>
    <script>vueForm(Quasar, `<q-toggle label="Breakfast" v-model="b"></q-toggle><q-select label="Towns" v-model="v" :options="towns" multiple></q-select>`, {v: ["Bath"], b: false}, (app) => [app.v, app.b])</script>
  steps: "[{select: Towns, value: [Derby, Hull]}, {check: Breakfast}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Derby,Hull,true"]
- name: Shoelace select
  page: |
    <script src=/kit.js></script><script>load("@shoelace-style/shoelace/cdn/themes/light.css")</script><script type=module src="$LIB/@shoelace-style/shoelace/cdn/shoelace.js"></script>
    <script>form(`<sl-select id=s label=Town value=Bath>${towns.slice(0, 10).map((t) => `<sl-option value="${t}">${t}</sl-option>`).join("")}</sl-select>`, () => s.value)</script>
  steps: "[{select: Town, value: Leeds}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Leeds"]
- name: Shoelace multiple select
  page: |
    <script src=/kit.js></script><script>load("@shoelace-style/shoelace/cdn/themes/light.css")</script><script type=module src="$LIB/@shoelace-style/shoelace/cdn/shoelace.js"></script>
    <script>form(`<sl-select id=s label=Towns multiple value="Bath Ely">${towns.slice(0, 10).map((t) => `<sl-option value="${t}">${t}</sl-option>`).join("")}</sl-select>`, () => s.value.toSorted())</script>
  steps: "[{select: Towns, value: [Ely, Hull]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Ely,Hull"]
- name: Shoelace small controls
  page: |
    <script src=/kit.js></script><script>load("@shoelace-style/shoelace/cdn/themes/light.css")</script><script type=module src="$LIB/@shoelace-style/shoelace/cdn/shoelace.js"></script>
    <script>form(`<sl-switch id=a>Breakfast</sl-switch><sl-range id=b label=Budget></sl-range><sl-radio-group id=c label=Bed value=s><sl-radio value=s>Single</sl-radio><sl-radio value=d>Double</sl-radio></sl-radio-group><sl-input id=d label=Arrival type=date></sl-input>`, () => [a.checked, b.value, c.value, d.value])</script>
  steps: "[{check: Breakfast}, {fill: Budget, value: 40}, {select: Bed, value: Double}, {fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["true,40,d,2031-03-04"]
- name: Tom Select multiple
  page: |
    <script src=/kit.js></script><script>load("tom-select/dist/js/tom-select.complete.min.js", "tom-select/dist/css/tom-select.css")</script>
    <script>form(`<label for=s>Towns</label><select id=s multiple>${optionTags("Bath")}</select>`, () => w.getValue());
    const w = new TomSelect("#s")</script>
  steps: "[{select: Towns, value: [Newport, York]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport,York"]
- name: Choices single
  page: |
    <script src=/kit.js></script><script>load("choices.js/public/assets/scripts/choices.min.js", "choices.js/public/assets/styles/choices.min.css")</script>
    <script>form(`<label for=s>Town</label><select id=s>${optionTags("Bath")}</select>`, () => w.getValue(true));
    const w = new Choices("#s")</script>
  steps: "[{select: Town, value: Newport}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport"]
- name: Choices multiple
  page: |
    <script src=/kit.js></script><script>load("choices.js/public/assets/scripts/choices.min.js", "choices.js/public/assets/styles/choices.min.css")</script>
    <script>form(`<label for=s>Towns</label><select id=s multiple>${optionTags("Bath")}</select>`, () => w.getValue(true));
    const w = new Choices("#s", {removeItemButton: true})</script>
  steps: "[{select: Towns, value: [Perth, York]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Perth,York"]
- name: Slim Select single
  page: |
    <script src=/kit.js></script><script>load("slim-select/dist/slimselect.js", "slim-select/dist/slimselect.css")</script>
    <script>form(`<label for=s>Town</label><select id=s>${optionTags("Bath")}</select>`, () => w.getSelected());
    const w = new SlimSelect({select: "#s"})</script>
  steps: "[{select: Town, value: Truro}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Truro"]
- name: Tagify tags
  page: |
    <script src=/kit.js></script><script>load("@yaireo/tagify/dist/tagify.js", "@yaireo/tagify/dist/tagify.css")</script>
    <script>form(`<label for=s>Towns</label><br><input id=s value=Bath>`, () => w.value.map((tag) => tag.value));
    const w = new Tagify(s, {whitelist: towns})</script>
  steps: "[{select: Towns, value: [Ely, York]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Ely,York"]
- name: Air Datepicker read-only date and time
  page: |
    <script src=/kit.js></script><script>load("air-datepicker/air-datepicker.js", "air-datepicker/air-datepicker.css")</script>
    <script>form(`<label>Arrival <input id=s readonly></label>`, () => minute(w.selectedDates[0]));
    const w = new AirDatepicker("#s", {timepicker: true, startDate: new Date(2030, 11, 5), locale: {days: "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" "), daysMin: "Su Mo Tu We Th Fr Sa".split(" "), months: "January February March April May June July August September October November December".split(" "), dateFormat: "MM/dd/yyyy", timeFormat: "HH:mm"}})</script>
  steps: "[{fill: Arrival, value: '2031-03-14 09:30'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-14 09:30"]
- name: jQuery UI date
  page: |
    <script src=/kit.js></script><script>load(...kits.jquery)</script>
    <script>form(`<label>Arrival <input id=s></label>`, () => day($(s).datepicker("getDate")));
    $(s).datepicker()</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: jQuery UI select menu and autocomplete
  page: |
    <script src=/kit.js></script><script>load(...kits.jquery)</script>
    <script>form(`<label for=s>Town</label><select id=s>${optionTags("Bath")}</select><p><label>Home <input id=h></label>`, () => [s.value, h.value]);
    $(s).selectmenu(); $(h).autocomplete({source: towns})</script>
  steps: "[{select: Town, value: Leeds}, {select: Home, value: Newport}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Leeds,Newport"]
- name: Date Range Picker range
  page: |
    <script src=/kit.js></script><script>load("jquery/dist/jquery.min.js", "moment/min/moment.min.js", "daterangepicker/daterangepicker.js", "daterangepicker/daterangepicker.css")</script>
    <script>form(`<label>Stay <input id=s size=30></label>`, () => [day(w.startDate), day(w.endDate)]);
    const w = $(s).daterangepicker({startDate: "01/10/2031", endDate: "01/12/2031"}).data("daterangepicker")</script>
  steps: "[{fill: Stay, value: 2031-03-04 to 2031-04-02}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04,2031-04-02"]
- name: Fomantic multiple search
  page: |
    <script src=/kit.js></script><script>load(...kits.fomantic)</script>
    <script>form(`<div class="ui form"><div class=field><label>Towns</label><select id=s multiple class="ui search dropdown">${optionTags("Bath")}</select></div></div>`, () => $(s).val());
    $(s).dropdown()</script>
  steps: "[{select: Towns, value: [Newport, York]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport,York"]
- name: Fomantic calendar
  page: |
    <script src=/kit.js></script><script>load(...kits.fomantic)</script>
    <script>form(`<div class="ui form"><div class=field><label>Arrival</label><div class="ui calendar" id=s><div class="ui input"><input></div></div></div></div>`, () => day($(s).calendar("get date")));
    $(s).calendar({type: "date"})</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: noUiSlider
  page: |
    <script src=/kit.js></script><script>load("nouislider/dist/nouislider.min.js", "nouislider/dist/nouislider.min.css")</script>
    <script>form(`<p>Budget</p><div id=s></div>`, () => w.get(true));
    const w = noUiSlider.create(s, {start: 100, step: 10, range: {min: 0, max: 1000}})</script>
  steps: "[{fill: Budget, value: 640}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["640"]
- name: Vue Datepicker date
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "@vuepic/vue-datepicker/dist/vue-datepicker.iife.js", "@vuepic/vue-datepicker/dist/main.css")</script>
    <script>vueForm((app) => app.component("date-picker", VueDatePicker), `<label>Arrival</label><date-picker v-model="v" :enable-time-picker="false"></date-picker>`, {v: new Date(2031, 0, 9)}, (app) => day(app.v))</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: Tabulator cell
  page: |
    <script src=/kit.js></script><script>load("tabulator-tables/dist/js/tabulator.min.js", "tabulator-tables/dist/css/tabulator.min.css")</script>
    <script>form(`<div id=s></div>`, () => w.getData().filter((row) => row.beds != 1).map((row) => `${row.town} ${row.beds}`));
    const w = new Tabulator(s, {height: 200, data: towns.map((town) => ({town, beds: 1})), columns: [{title: "Town", field: "town"}, {title: "Beds", field: "beds", editor: "input"}]})</script>
  steps: "[{fill: {name: Beds, within: Wells}, value: 7}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Wells 7"]
