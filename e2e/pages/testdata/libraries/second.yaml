- name: Element Plus tree select
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Place"><el-tree-select v-model="v" :data="o"></el-tree-select></el-form-item>`, {v: "", o: [{label: "Fruit", value: "f", children: [{label: "Pears", value: "p"}]}, {label: "Roots", value: "r", children: [{label: "Beets", value: "b"}]}]})</script>
  steps: "[{select: Place, value: Roots / Beets}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["b"]
- name: Element Plus read-only date and time
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Arrival"><el-date-picker v-model="v" type="datetime" :editable="false"></el-date-picker></el-form-item>`, {v: new Date(2031, 0, 9, 8)}, (app) => minute(app.v))</script>
  steps: "[{fill: Arrival, value: '2031-03-14 09:30'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-14 09:30"]
- name: Element Plus time select
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Start"><el-time-select v-model="v" start="08:00" step="00:30" end="18:00"></el-time-select></el-form-item>`, {v: ""})</script>
  steps: "[{fill: Start, value: '14:30'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["14:30"]
- name: Element Plus day-first date
  page: |
    <script src=/kit.js></script><script>load(...kits.element)</script>
    <script>vueForm(ElementPlus, `<el-form-item label="Arrival"><el-date-picker v-model="v" format="DD/MM/YYYY"></el-date-picker></el-form-item>`, {v: null}, (app) => day(app.v))</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: Quasar date in a popup
  page: |
    <script src=/kit.js></script><script>load(...kits.quasar)</script>
    <script>vueForm(Quasar, `<q-input label="Arrival" v-model="v" readonly><q-popup-proxy><q-date v-model="v"></q-date></q-popup-proxy></q-input>`, {v: "2031/01/09"})</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031/03/04"]
- name: Quasar slider and rating
  page: |
    <script src=/kit.js></script><script>load(...kits.quasar)</script>
    <script>vueForm(Quasar, `<p>Budget</p><q-slider v-model="v" :min="0" :max="100" :step="5"></q-slider><q-checkbox v-model="b" label="Breakfast"></q-checkbox>`, {v: 10, b: false}, (app) => [app.v, app.b])</script>
  steps: "[{fill: Budget, value: 65}, {check: Breakfast}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["65,true"]
- name: Vuetify combobox of tags
  page: |
    <script src=/kit.js></script><script>load(...kits.vuetify)</script>
    <script>vueForm(Vuetify.createVuetify(), `<v-combobox label="Tags" v-model="v" :items="towns" multiple chips></v-combobox>`, {v: ["Bath"]})</script>
  steps: "[{select: Tags, value: [Ely, Hull]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Ely,Hull"]
- name: Vuetify one-time code
  page: |
    <script src=/kit.js></script><script>load(...kits.vuetify)</script>
    <script>vueForm(Vuetify.createVuetify(), `<p>Code</p><v-otp-input v-model="v"></v-otp-input>`, {v: ""})</script>
  steps: "[{type: Code, value: '481516'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["481516"]
- name: Pikaday day-first date
  page: |
    <script src=/kit.js></script><script>load("moment/min/moment.min.js", "pikaday/pikaday.js", "pikaday/css/pikaday.css")</script>
    <script>form(`<label>Arrival <input id=s></label>`, () => day(w.getDate()));
    const w = new Pikaday({field: s, format: "DD/MM/YYYY"})</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: bootstrap-datepicker birthday
  page: |
    <script src=/kit.js></script><script>load("jquery/dist/jquery.min.js", "bootstrap-datepicker/dist/js/bootstrap-datepicker.min.js", "bootstrap-datepicker/dist/css/bootstrap-datepicker3.standalone.min.css")</script>
    <script>form(`<label>Born <input id=s></label>`, () => day($(s).datepicker("getDate")));
    $(s).datepicker()</script>
  steps: "[{fill: Born, value: 1984-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["1984-03-04"]
- name: Litepicker read-only range
  page: |
    <script src=/kit.js></script><script>load("litepicker/dist/litepicker.js")</script>
    <script>form(`<label>Stay <input id=s readonly size=30></label>`, () => [day(w.getStartDate()?.dateInstance), day(w.getEndDate()?.dateInstance)]);
    const w = new Litepicker({element: s, singleMode: false, numberOfMonths: 2, numberOfColumns: 2, startDate: "2031-01-10", endDate: "2031-01-12"})</script>
  steps: "[{fill: Stay, value: 2031-03-04 to 2031-04-02}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04,2031-04-02"]
- name: Chosen multiple
  page: |
    <script src=/kit.js></script><script>load("jquery/dist/jquery.min.js", "chosen-js/chosen.jquery.min.js", "chosen-js/chosen.min.css")</script>
    <script>form(`<label for=s>Towns</label><br><select id=s multiple style="width:300px">${optionTags("Bath")}</select>`, () => $(s).val());
    $(s).chosen()</script>
  steps: "[{select: Towns, value: [Newport, York]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport,York"]
- name: Selectize single
  page: |
    <script src=/kit.js></script><script>load("jquery/dist/jquery.min.js", "@selectize/selectize/dist/js/selectize.min.js", "@selectize/selectize/dist/css/selectize.default.css")</script>
    <script>form(`<label for=s>Town</label><br><select id=s style="width:300px">${optionTags("Bath")}</select>`, () => w.getValue());
    const w = $(s).selectize()[0].selectize</script>
  steps: "[{select: Town, value: Newport}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Newport"]
- name: PrimeVue select
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js")</script>
    <script>vueForm(primeVue, `<label for="s">Town</label><br><p-select label-id="s" v-model="v" :options="towns"></p-select>`, {v: "Bath"})</script>
  steps: "[{select: Town, value: Wells}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Wells"]
- name: PrimeVue multiple select
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js")</script>
    <script>vueForm(primeVue, `<label for="s">Towns</label><br><p-multiselect input-id="s" v-model="v" :options="towns" filter></p-multiselect>`, {v: ["Bath"]})</script>
  steps: "[{select: Towns, value: [Ely, Newport]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Ely,Newport"]
- name: PrimeVue date
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js")</script>
    <script>vueForm(primeVue, `<label for="s">Arrival</label><br><p-datepicker input-id="s" v-model="v"></p-datepicker>`, {v: null}, (app) => day(app.v))</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: PrimeVue read-only time
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js")</script>
    <script>vueForm(primeVue, `<label for="s">Start</label><br><p-datepicker input-id="s" v-model="v" time-only :manual-input="false"></p-datepicker>`, {v: new Date(2031, 0, 1, 8)}, (app) => minute(app.v))</script>
  steps: "[{fill: Start, value: '10:05'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-01-01 10:05"]
- name: PrimeVue amount
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js")</script>
    <script>vueForm(primeVue, `<label for="s">Price</label><br><p-inputnumber input-id="s" v-model="v" mode="currency" currency="USD" locale="en-US"></p-inputnumber>`, {v: 5})</script>
  steps: "[{fill: Price, value: '1250.5'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["1250.5"]
- name: Naive UI select
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "naive-ui/dist/index.prod.js")</script>
    <script>vueForm(naive, `<n-form-item label="Town"><n-select v-model:value="v" :options="towns.map((t) => ({label: t, value: t}))"></n-select></n-form-item>`, {v: "Bath"})</script>
  steps: "[{select: Town, value: Wells}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Wells"]
- name: Naive UI multiple select
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "naive-ui/dist/index.prod.js")</script>
    <script>vueForm(naive, `<n-form-item label="Towns"><n-select v-model:value="v" multiple :options="towns.map((t) => ({label: t, value: t}))"></n-select></n-form-item>`, {v: ["Bath"]})</script>
  steps: "[{select: Towns, value: [Derby, Ely]}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["Derby,Ely"]
- name: Naive UI date
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "naive-ui/dist/index.prod.js")</script>
    <script>vueForm(naive, `<n-form-item label="Arrival"><n-date-picker v-model:value="v"></n-date-picker></n-form-item>`, {v: null}, (app) => day(app.v))</script>
  steps: "[{fill: Arrival, value: 2031-03-04}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["2031-03-04"]
- name: Naive UI read-only time
  page: |
    <script src=/kit.js></script><script>load("vue/dist/vue.global.prod.js", "naive-ui/dist/index.prod.js")</script>
    <script>vueForm(naive, `<n-form-item label="Start"><n-time-picker v-model:formatted-value="v" format="HH:mm" input-readonly></n-time-picker></n-form-item>`, {v: "08:00"})</script>
  steps: "[{fill: Start, value: '14:35'}, {click: Save, effect: submit, expect: {text: Saved}}]"
  saw: ["14:35"]
